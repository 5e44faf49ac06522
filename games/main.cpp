#include "cli/main.hpp"

#include "games/catalogue.hpp"

int main(int argc, char** argv) { return grundy::cli::main(argc, argv, grundy::games::catalogue()); }
