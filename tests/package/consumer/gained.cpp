#include "gained.hpp"

float amplified(float x) { return amplifier({x})[0]; }
