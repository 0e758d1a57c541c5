#pragma once

template <class T>
class Stack {
public:
    Stack() = default;
    Stack(const Stack &) = delete;
    Stack &operator=(const Stack &) = delete;

    ~Stack() {
        while (!empty()) pop();
    }

    bool empty() const { return top == nullptr; }

    void push(T value) { top = new Node{value, top}; }

    T pop() {
        Node old = *top;
        delete top;
        top = old.below;
        return old.value;
    }

private:
    struct Node {
        T value;
        Node *below;
    };

    Node *top = nullptr;
};
