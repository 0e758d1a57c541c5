#include <cassert>

#include "stack.h"

int main() {
    Stack<int> stack;
    assert(stack.empty());
    for (int n = 1; n <= 20; n++) stack.push(n);
    // The rest are left for the destructor.
    for (int n = 20; n > 10; n--) assert(stack.pop() == n);
    assert(!stack.empty());
}
