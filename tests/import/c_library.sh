#!/usr/bin/env bash
# A float model with state is called from C, and gives its framework's first output after each reset.
# Usage: c_library.sh IMPORTER SCRATCH_FOLDER COMPILER BOOST_FOLDER
set -euxo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
model=$root/tests/onnx/models/ts_lstm_state_io
mkdir -p "$2"
cd "$2"

"$1" "$model/model.onnx" --state h0=hn --state c0=cn --name lstm -o lstm.h --c-source lstm.cpp
cat >main.c <<'PROGRAM'
#include "lstm.h"

static int is_first(float y) { return y > FIRST - 1e-5 && y < FIRST + 1e-5; }

int main(void) {
    static char memory[65536];
    const float x[LSTM_INPUT_SIZE] = {0};
    float first, second, again;
    lstm_run(x, &first);
    lstm_run(x, &second);
    lstm_reset();
    const int done = lstm_run_in(memory + 1, lstm_memory_bytes(), x, &again);
    const int refused = lstm_run_in(memory, 0, x, &again);
    return is_first(first) && !is_first(second) && again == first && done == 0 && refused == -1 ? 0 : 1;
}
PROGRAM
"$3" -std=c++20 -Wall -Wextra -Werror -I "$root/include" -idirafter "$4" -c lstm.cpp
"$3" -x c -std=c99 -pedantic -Wall -Werror -DFIRST="$(head -n 1 "$model/outputs.csv" | cut -d, -f1)" -c main.c
"$3" main.o lstm.o -o program
./program
