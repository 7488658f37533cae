"""The veteran's search: a fast model of the battle, a learned value, and the orders that win most.

Importing anything here loads numba, so other modules do it only when they are about to search.
"""
