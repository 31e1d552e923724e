"""Finding the states of a page by using it, and reviewing what each of them adds."""
