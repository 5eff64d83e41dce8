#include "fuzz/fuzzer.h"
#include "viewer/action.h"

void octaray::test::try_input(const std::string& text) { viewer::parse_actions(text); }
