// The built-in games: the framework declares `catalogue()`, and catalogue.cpp defines it.
#pragma once

#include "loading/catalogue.hpp"
