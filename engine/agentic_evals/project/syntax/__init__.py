"""Reading the project's components and scripts with tree-sitter. Nothing of them is run."""
