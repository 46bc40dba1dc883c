// Decides every ACAS Xu instance, and fails unless each gets its published verdict.
#include "tally.hpp"

#include "instances.hpp"

int main() {
    tally instances;
    for_each_instance([&](const auto&... instance) { instances(instance...); });
    return instances.report();
}
