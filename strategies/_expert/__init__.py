"""The parts of `expert`, which `search`, `greedy` and `marjj` use too."""
