// Writes the headers that header.cpp then includes.
#include "every_layer.hpp"
#include "further_layers.hpp"

#include <ctnn/io/header.hpp>

int main(int /*count*/, char** paths) {
    return ctnn::write_header(paths[1], "in_float", stored::awkward<float>()) &&
                   ctnn::write_header(paths[2], "in_double", stored::awkward<double>()) &&
                   ctnn::write_header(paths[3], "further", stored::further_layers::random(1))
               ? 0
               : 1;
}
