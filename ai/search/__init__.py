"""The veteran's search: a fast model of the battle, a learned value, and the orders that win most.

All but `cache` may load numba, so other modules import them only when they are about to search.
"""
