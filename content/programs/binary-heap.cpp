// A binary heap is a tree stored in an array: the children
// of i are 2i + 1 and 2i + 2, and the smallest is on top.
#include <cstdio>
#include <initializer_list>
#include <utility>

int heap[8];
int size = 0;

void push(int value) {
  int i = size++;
  heap[i] = value;
  while (i > 0) {
    int parent = (i - 1) / 2;
    if (heap[parent] <= heap[i])
      break;
    std::swap(heap[parent], heap[i]);
    i = parent;
  }
}

int pop() {
  std::swap(heap[0], heap[--size]);
  int i = 0;
  while (2 * i + 1 < size) {
    int child = 2 * i + 1;
    if (child + 1 < size && heap[child + 1] < heap[child])
      ++child;
    if (heap[i] <= heap[child])
      break;
    std::swap(heap[i], heap[child]);
    i = child;
  }
  return heap[size];
}

int main() {
  for (int value : {50, 30, 80, 10, 60, 20, 70, 40})
    push(value);
  while (size > 0)
    std::printf("%d\n", pop());
}
