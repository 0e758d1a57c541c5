#include "stats.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

double median(std::vector<int> numbers) {
    if (numbers.empty()) throw std::invalid_argument("no numbers");
    std::sort(numbers.begin(), numbers.end());
    double lower = numbers[(numbers.size() - 1) / 2];
    return (lower + numbers[numbers.size() / 2]) / 2;
}

std::map<std::string, int> count_words(const std::string &text) {
    std::map<std::string, int> counts;
    std::istringstream words(text);
    for (std::string word; words >> word;) ++counts[word];
    return counts;
}
