"""Online homework. A try is an item: a student's attempt n holds the n-th try of each question that had one."""
