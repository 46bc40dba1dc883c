// Decides the instances of vnncomp.csv, each within 20 s. It fails if a verdict is wrong, or more than six are missing.
#include "tally.hpp"

void for_each_network(tally& instances); // CMake writes it, and a source for each network.

int main() {
    tally instances({.seconds = 20});
    for_each_network(instances);
    return instances.report(6);
}
