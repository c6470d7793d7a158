# %% [raw]
# # ASSIGNMENT CONFIG
# name: small
# export_cell: false
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Three functions
#
# A small assignment in plain Otter, for tests and benchmarks. It uses nothing from this course.

# %%
import numpy as np

# %% [raw]
# # BEGIN QUESTION
# name: hinge
# points: [1, 2]

# %% [markdown]
# ### Mean hinge loss
#
# Return the mean of $\max(0, 1 - y_i\, w\cdot x_i)$ over the rows $x_i$ of `X`.

# %% [raw]
# # BEGIN SOLUTION


# %%
def hinge(w, X, y):
    # BEGIN SOLUTION
    shortfall = np.maximum(0, 1 - y * (X @ w))
    return float(np.mean(shortfall))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_one_point(hinge, np):
    assert np.isclose(hinge(np.array([1.0]), np.array([[0.25]]), np.array([1])), 0.75)


# %%
# HIDDEN
def test_random_points(hinge, np):
    rng = np.random.default_rng(101)
    for n in (7, 20, 55):
        w, X, y = rng.normal(size=4), rng.normal(size=(n, 4)), rng.choice([-1, 1], n)
        assert np.isclose(hinge(w, X, y), reference.hinge(w, X, y))


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: gram
# points: [1, 2]

# %% [markdown]
# ### RBF Gram matrix
#
# Return the matrix of $\exp(-\gamma\|x_i - z_j\|^2)$.

# %% [raw]
# # BEGIN SOLUTION


# %%
def gram(X, Z, gamma):
    # BEGIN SOLUTION
    squared = ((X[:, None, :] - Z[None, :, :]) ** 2).sum(axis=2)
    return np.exp(-gamma * squared)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_unit_distance(gram, np):
    assert np.allclose(gram(np.array([[0.0]]), np.array([[1.0]]), 1.0), [[1 / np.e]])


# %%
# HIDDEN
def test_rectangular(gram, np):
    rng = np.random.default_rng(102)
    X, Z = rng.normal(size=(30, 5)), rng.normal(size=(12, 5))
    K = gram(X, Z, 0.3)
    assert K.shape == (30, 12) and np.allclose(K, reference.gram(X, Z, 0.3))


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: descend
# points: [1, 3]

# %% [markdown]
# ### Gradient descent
#
# From `start`, take `steps` steps of size `eta` against `gradient`, and return the last point.

# %% [raw]
# # BEGIN SOLUTION


# %%
def descend(gradient, start, eta, steps):
    # BEGIN SOLUTION
    x = np.array(start, dtype=float)
    for _ in range(steps):
        x = x - eta * gradient(x)
    return x
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_one_step(descend, np):
    assert np.allclose(descend(lambda x: 2 * x, np.array([1.0]), 0.25, 1), [0.5])


# %%
# HIDDEN
def test_quadratic(descend, np):
    rng = np.random.default_rng(103)
    A, start = rng.normal(size=(6, 3)), rng.normal(size=3)
    expected = reference.descend(lambda x: A.T @ A @ x, start, 0.02, 20)
    assert np.allclose(descend(lambda x: A.T @ A @ x, start, 0.02, 20), expected)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: why_convex
# manual: true
# points: 2
# rubric:
#   - {id: pieces, points: 1, text: "Each term is a maximum of affine functions of w."}
#   - {id: mean, points: 1, text: "A mean of convex functions is convex."}

# %% [markdown]
# ### Convexity
#
# Why is the mean hinge loss convex in $w$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Every term is the larger of two affine functions of $w$, so it is convex, and averaging keeps it so.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION
