"""The topic models of Jin et al. Only `kernels` and `gibbs` need numba, and only training imports them."""
