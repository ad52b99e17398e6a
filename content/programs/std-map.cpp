// A map is a red-black tree with a block for each key.
// Sorted keys would make a chain, so the tree rotates.
#include <cstdio>
#include <map>
#include <string>

int main() {
  std::map<int, char> letters;
  for (int n = 1; n <= 10; ++n)
    letters[n * 10] = 'a' + n - 1;

  // A search visits one node on each level.
  auto found = letters.find(90);
  found->second = 'z';

  letters.erase(40);

  // The keys come out in order.
  std::string word;
  for (auto& [key, letter] : letters)
    word += letter;
  std::puts(word.c_str());
}
