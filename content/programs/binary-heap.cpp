// A binary heap is a tree stored in an array: the children
// of i are 2i + 1 and 2i + 2, and the smallest is on top.
#include <cstdio>
#include <initializer_list>
#include <utility>

// @cw only heap size; skip unsaid
// @cw draw heap as tree row count=size at=i,parent,child
int heap[15];
int size = 0;

void push(int value) {
  int i = size++;
  // @cw say {value} goes into the first free place.
  heap[i] = value;
  while (i > 0) {
    int parent = (i - 1) / 2;
    // @cw say Its parent, {heap[parent]}, is
    // @cw ... {heap[parent] <= heap[i] ? "not " : ""}larger.
    if (heap[parent] <= heap[i])
      break;
    // @cw say So {heap[parent]} moves up, and {heap[i]} down.
    std::swap(heap[parent], heap[i]);
    i = parent;
  }
}

int pop() {
  // @cw say The smallest, {heap[size]}, leaves the heap.
  // @cw if (size > 0) say The last, {heap[0]}, takes its place.
  std::swap(heap[0], heap[--size]);
  int i = 0;
  while (2 * i + 1 < size) {
    int child = 2 * i + 1;
    if (child + 1 < size && heap[child + 1] < heap[child])
      ++child;
    // @cw if (heap[i] <= heap[child]) say {heap[i]} is no larger
    // @cw ... than its children, so it stays.
    if (heap[i] <= heap[child])
      break;
    // @cw say {heap[child]} sinks below {heap[i]}, its smaller
    // @cw ... child.
    std::swap(heap[i], heap[child]);
    i = child;
  }
  return heap[size];
}

int main() {
  for (int value : {50, 30, 80, 10, 60, 20, 70, 40, 90, 15})
    // @cw mark push
    push(value);
  while (size > 7)
    // @cw mark pop
    std::printf("%d\n", pop());
}
