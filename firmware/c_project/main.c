/* Reads one handwritten digit, with a network that was quantised by TensorFlow Lite. */
#include "digits.h"

#include <stdio.h>

/* The last 7 in data/digits.csv, which the model was not trained on. */
static const float picture[DIGITS_INPUT_SIZE] = {
     0,  1, 10, 16, 15,  2,  0,  0,
     0,  1, 12, 13, 16,  4,  0,  0,
     0,  0,  0,  0, 16,  8,  0,  0,
     0,  0,  7, 11, 16, 13,  8,  0,
     0,  8, 16, 16, 16, 16,  6,  0,
     0,  2, 10, 16,  9,  0,  0,  0,
     0,  0,  3, 16,  4,  0,  0,  0,
     0,  0, 10, 15,  2,  0,  0,  0,
};

int main(void) {
    int8_t pixels[DIGITS_INPUT_SIZE];
    int8_t scores[DIGITS_OUTPUT_SIZE];
    for (int i = 0; i < DIGITS_INPUT_SIZE; ++i) { /* digits_run() would take the floats as they are. */
        pixels[i] = (int8_t)((int)(picture[i] / DIGITS_INPUT_SCALE + 0.5F) + DIGITS_INPUT_ZERO);
    }
    digits_run_int8(pixels, scores);

    int best = 0;
    for (int digit = 1; digit < DIGITS_OUTPUT_SIZE; ++digit) {
        best = scores[digit] > scores[best] ? digit : best;
    }
    printf("It is a %d, with probability %.2f. That took %u bytes of memory.\n", best,
           DIGITS_OUTPUT_SCALE * (float)(scores[best] - DIGITS_OUTPUT_ZERO), (unsigned)digits_memory_bytes());
    return best != 7;
}
