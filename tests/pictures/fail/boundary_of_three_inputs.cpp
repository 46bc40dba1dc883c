// error: a boundary is drawn for 2 inputs, but this network takes 3

#include <ctnn/io/pictures.hpp>

using namespace ctnn;

const picture drawn = boundary_picture(mlp<3, 1>::random(1), {});
