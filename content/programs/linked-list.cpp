#include <cstdio>

struct Node {
  int value;
  Node* next;
};

Node* push(Node* head, int value) {
  Node* node = new Node{value, head};
  return node;
}

Node* reverse(Node* head) {
  Node* done = nullptr;
  while (head != nullptr) {
    Node* rest = head->next;
    head->next = done;
    done = head;
    head = rest;
  }
  return done;
}

int main() {
  Node* list = nullptr;
  for (int value = 1; value <= 4; ++value)
    list = push(list, value * 10);

  list = reverse(list);

  while (list != nullptr) {
    std::printf("%d ", list->value);
    Node* next = list->next;
    delete list;
    list = next;
  }
}
