#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  int value;
  struct Node* next;
} Node;

// Keeps the list in ascending order.
void insert(Node** link, int value) {
  while (*link != NULL && (*link)->value < value)
    link = &(*link)->next;
  Node* node = malloc(sizeof(Node));
  node->value = value;
  node->next = *link;
  *link = node;
}

int main(void) {
  Node* list = NULL;
  insert(&list, 30);
  insert(&list, 10);
  insert(&list, 40);
  insert(&list, 20);

  while (list != NULL) {
    printf("%d\n", list->value);
    Node* next = list->next;
    free(list);
    list = next;
  }
}
