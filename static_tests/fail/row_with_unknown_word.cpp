// error: a_row_must_name_each_column_once_with_a_number_or_one_of_its_words
#include <ctnn/network/data_set.hpp>

constexpr ctnn::data_set<2, 1, 1> birds{{"island=Biscoe", "island=Dream"}, {"mass"}, {{{1, 0}, {3750}}}};
constexpr auto row = birds.input({{"island", "Atlantis"}});
