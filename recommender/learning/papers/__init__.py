"""The methods of the papers, and their baselines. docs/methods.md cites and describes them."""
