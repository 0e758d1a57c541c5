#include <iomanip>
#include <iostream>

#include "stats.h"

int main() {
    std::vector<int> numbers;
    for (int number; std::cin >> number;) numbers.push_back(number);
    std::cout << "median: " << std::fixed << std::setprecision(1) << median(numbers) << '\n';
}
