// Deleting the root of a tree does not delete the rest.
// Once nothing points to those nodes, they have leaked.
struct Node {
  int key;
  Node* left;
  Node* right;
};

Node* insert(Node* node, int key) {
  if (node == nullptr)
    return new Node{key, nullptr, nullptr};
  if (key < node->key)
    node->left = insert(node->left, key);
  else
    node->right = insert(node->right, key);
  return node;
}

int main() {
  Node* root = nullptr;
  int keys[] = {40, 20, 60, 10, 30};
  for (int key : keys)
    root = insert(root, key);

  delete root;
}
