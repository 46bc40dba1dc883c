// Every picture, and the printed summary. Unlike the core, these need the heap and the hosted standard library.
// Technique: thin templates turn a network into plain values, and ordinary functions turn those into SVG.
#pragma once

#include <ctnn/ctnn.hpp>

// As in ctnn.hpp: GCC 12 takes a template's parameter to shadow a user's later global.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include <ctnn/io/pictures/boundary_picture.hpp>
#include <ctnn/io/pictures/loss_picture.hpp>
#include <ctnn/io/pictures/network_picture.hpp>
#include <ctnn/io/summary.hpp>

#pragma GCC diagnostic pop
