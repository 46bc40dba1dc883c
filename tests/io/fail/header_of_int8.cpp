// error: write_header cannot store an int8 network
#include <ctnn/ctnn.hpp>
#include <ctnn/io/header.hpp>
using namespace ctnn;

const write_result written = write_header("net.hpp", "net", int8_network<mlp<1, 1>>{});
