#pragma once

#include <map>
#include <string>
#include <vector>

// Throws if there are no numbers.
double median(std::vector<int> numbers);

std::map<std::string, int> count_words(const std::string &text);
