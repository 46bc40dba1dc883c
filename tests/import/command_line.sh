#!/usr/bin/env bash
# The flags reach the importer, and a refusal reaches the shell.
# Usage: command_line.sh IMPORTER SCRATCH_FOLDER
set -euxo pipefail
importer=$1
models=$(cd "$(dirname "$0")/../onnx/models" && pwd)
mkdir -p "$2"
cd "$2"

printf 'title\n7|8|9\n1,234|skip|NA\n' >in.csv
"$importer" in.csv --name n -o out.hpp --classify 3 --ignore 2 --double \
    --skip 1 --header --delimiter pipe --decimal comma --exact-classes
grep -F '{{1.234}, {1}},' out.hpp

printf '0,1,2,3\n' >in.csv
"$importer" in.csv --name n --predict 4 2 --no-header -o out.hpp
grep -F '{{0.0F, 2.0F}, {3.0F, 1.0F}},' out.hpp

printf 'id,y\n1,2\n2,3\n4,5\n7,10\n' >in.csv
"$importer" in.csv --name n --predict y --keep id --keep-totals -o out.hpp
grep -F '{{7.0F}, {10.0F}},' out.hpp

cp out.hpp before.hpp
printf 'x,y\n1,2\n3,four\n' >in.csv
if "$importer" in.csv --name n --predict y -o out.hpp 2>message; then exit 1; fi
grep -Fx 'in.csv: error: line 3, column 2 ("y"): "four" is not a number' message
cmp out.hpp before.hpp

model=$models/ts_lstm_state_io
"$importer" --state h0=hn --state c0=cn "$model/model.onnx" --name n -o out.hpp --double \
    --inputs "$model/inputs.csv" --outputs "$model/outputs.csv" --tolerance 0.5
grep -F 'ctnn::carried{.input = 12, .output = 12, .size = 11}' out.hpp
grep -F '0.5), "n does not reproduce row 8' out.hpp

"$importer" "$models/keras_mlp/model.onnx" --name n -o out.hpp --dim batch=3
grep -F 'ctnn::input<3, 6>' out.hpp

"$importer" "$model/model.onnx" --name n -o out.hpp --fix h0=0 --fix c0=0.5 --output cn y
grep -F '// Outputs 11 to 11: "y"' out.hpp
if grep -F '"h0"' out.hpp; then exit 1; fi

"$importer" "$models/../../tflite/models/mlp_int8/model.tflite" --name n -o out.hpp --float
grep -F 'constexpr ctnn::basic_network<' out.hpp

printf '(declare-const X_0 Real) (declare-const Y_0 Real)\n' >in.vnnlib
printf '(assert (>= X_0 0)) (assert (<= X_0 1)) (assert (>= Y_0 2))\n' >>in.vnnlib
"$importer" in.vnnlib --name claim -o out.hpp
grep -F 'claim' out.hpp
