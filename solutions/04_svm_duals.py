# %% [raw]
# # ASSIGNMENT CONFIG
# name: 04_svm_duals
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 4: SVM duals, or answers that come with a receipt
#
# In Lesson 3 an optimiser ran for a while, stopped, and handed you a weight vector. Was it the best
# one? Accuracy could not tell you, and sometimes the optimiser had simply run out of iterations.
#
# This time you will not have to take anybody's word. Every support vector machine has a twin
# problem, its *dual*. Any candidate for the original problem bounds the optimal value from above,
# and any candidate for the dual bounds it from below. When the two bounds meet, you hold a proof of
# optimality that takes a few lines to check. You will derive the duals of four SVMs, hand each to a
# general-purpose solver, and check its receipt. The duals then tell you which examples matter, how
# hard each may push and how long $w$ can grow. At the end you dismiss the solver and write your own.
#
# **Goals.** After this lesson you can
#
# - take a constrained problem through its Lagrangian to its dual, and put that in a solver's form;
# - certify a solution by its duality gap;
# - read margins and support vectors from the multipliers, and recover the bias;
# - predict what slack, a bias, example weights and a kernel each do to the dual;
# - train an SVM by coordinate ascent, and say what that costs.
#
# **Prerequisites.** Lesson 3; gradients of quadratics; the Cauchy–Schwarz inequality; NumPy matrix
# products. The facts about duality that you need are listed below.
#
# **Expected time.** About 9 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import qpsolvers
from scipy import sparse
from sklearn.svm import SVC

from mlcourse import datasets, plots

plots.use_style()

# %% [markdown]
# ## 1. The toolbox
#
# **Notation.** The $n$ rows of $X$ are the examples $x_i \in \mathbb{R}^d$, with labels $y_i = \pm 1$.
# The *score* of $x$ is $w \cdot x$, or $w \cdot x + b$ once there is a bias, and the *margin* of an
# example is its label times its score. The *street* is the region where the score lies between $-1$
# and $+1$. The Gram matrix has entries $K_{ij} = x_i \cdot x_j$, and $Q_{ij} = y_i y_j K_{ij}$. Every
# loss in this lesson is a **sum** over the examples. Your functions receive NumPy arrays and should
# leave them unchanged.
#
# **Duality.** The *primal* problem is to minimise $f(z)$ subject to $g_k(z) \le 0$ for every $k$. Give
# each constraint a multiplier $\mu_k \ge 0$. The *Lagrangian* and the *dual function* are
#
# $$L(z, \mu) = f(z) + \sum_k \mu_k\, g_k(z), \qquad D(\mu) = \min_z L(z, \mu),$$
#
# and the *dual* problem is to maximise $D$, which may be $-\infty$ for some $\mu$. In every problem
# here $f$ is a non-negative convex quadratic and the $g_k$ are affine. If a feasible point exists, you
# may use these three facts without proof.
#
# 1. *Weak duality.* $D(\mu) \le f(z)$ for every $\mu \ge 0$ and every feasible $z$.
# 2. *Strong duality.* Both problems have solutions, and their optimal values are equal.
# 3. *The KKT conditions.* $z$ and $\mu$ are both optimal if and only if $z$ is feasible, $\mu \ge 0$,
#    $\nabla_z L = 0$ (*stationarity*) and $\mu_k\, g_k(z) = 0$ for every $k$ (*complementary slackness*).
#
# A *certificate* is a pair of numbers, $\text{lower} = D(\mu)$ and $\text{upper} = f(z)$, from feasible
# points of the two problems. Their difference is the *duality gap*. We call a problem solved when the
# *relative gap*, $(\text{upper} - \text{lower})/\text{upper}$, is below $10^{-4}$.
#
# **The solver.** A *quadratic program* (QP) minimises a convex quadratic under linear constraints.
# `solve_qp` below passes one, through the library `qpsolvers`, to the interior-point solver Clarabel.
# Read its docstring now. The solver knows nothing about SVMs, and its answers are close rather than
# exact: expect $10^{-11}$ where the mathematics says $0$. For the same reason a gap can come out
# very slightly negative.


# %%
def solve_qp(P, q, *, lb=None, ub=None, A=None, b=0, G=None, h=0):
    """Return the (m,) vector z that MINIMISES 0.5 * z @ P @ z + q @ z subject to

        lb <= z <= ub,     A @ z == b,     G @ z <= h.

    P: (m, m), symmetric and positive semidefinite. q, lb, ub: (m,).
    A, G: one row of length m per constraint. b, h: one entry per row.
    A number stands for a vector of equal entries. Leave out the constraints that you do not need.
    """
    P = np.atleast_2d(P)
    m = len(P)
    if P.shape != (m, m) or not np.allclose(P, P.T):
        raise ValueError(f"P must be a symmetric (m, m) matrix. Yours has shape {P.shape}.")
    if P.diagonal().min() < 0:
        raise ValueError("P has a negative diagonal entry, so it is not positive semidefinite.")

    def vector(v, size):
        if v is not None and np.size(v) not in (1, size):
            raise ValueError(f"A vector has {np.size(v)} entries where the solver needs {size}.")
        return None if v is None else np.ravel(v) + np.zeros(size)

    def pair(M, v):
        if M is None:
            return None, None
        M = np.atleast_2d(M)
        if M.shape[1] != m:
            raise ValueError(f"A and G need {m} columns. Yours has shape {M.shape}.")
        return sparse.csc_matrix(M, dtype=float), vector(v, len(M))

    problem = qpsolvers.Problem(*pair(P, q), *pair(G, h), *pair(A, b), vector(lb, m), vector(ub, m))
    with warnings.catch_warnings(action="ignore"):  # A failure is reported just below.
        solution = qpsolvers.solve_problem(
            problem, "clarabel", tol_gap_abs=1e-10, tol_gap_rel=1e-10, max_threads=1
        )
    if not solution.found:
        raise ValueError(
            f"The solver found no minimum ({solution.extras.get('status')}). "
            "Is the problem unbounded, or are its constraints contradictory?"
        )
    return solution.x


# %% [markdown]
# The next cell holds the data generator and the drawing code. Run it; you need not study it.


# %%
def two_clouds(seed, negatives, positives, centre, offset, spread):
    """Return (X, y): round Gaussian clouds at centre - offset and centre + offset."""
    labels = np.repeat([-1, 1], [negatives, positives])
    noise = np.random.default_rng(seed).normal(0, spread, (len(labels), 2))
    return centre + np.outer(labels, offset) + noise, labels


def is_support(alpha):
    """Say which multipliers are positive by more than the solver's rounding."""
    return np.asarray(alpha) > 1e-6 * np.max(alpha)


def draw_street(ax, score, X, y, alpha, title):
    """Draw the data, the boundary and the street's edges, and ring the support vectors."""
    low, high = X.min(axis=0) - 0.6, X.max(axis=0) + 0.6
    plots.boundary(ax, score, (low[0], high[0], low[1], high[1]), margins=True)
    plots.points(ax, X, y)
    ringed = X[is_support(alpha)]
    ax.scatter(*ringed.T, 85, "none", edgecolors="black", linewidths=0.7, label="support vector")
    ax.plot([], [], color="black", label="score 0")
    ax.plot([], [], "--", color=plots.GREY, label="score ±1")
    ax.set(title=title, xlabel="first feature", ylabel="second feature")


def legend_below(ax):
    """Put the legend of one panel under the whole figure."""
    ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=6)
    ax.figure.draw_without_rendering()  # Panels with equal scales need a second pass of the layout.


def receipt(name, bounds):
    """Print a certificate and return its relative gap."""
    low, high = bounds
    gap = (high - low) / high if np.isfinite(high) else np.inf
    verdict = "certified" if abs(gap) < 1e-4 else "NOT certified"
    print(f"{name:<24} {low:12.7f} <= optimum <= {high:12.7f}   gap {gap:8.1e}   {verdict}")
    return gap


# %% [markdown]
# ## 2. The hard margin
#
# We begin with the strictest SVM. It has no bias and forgives nothing:
#
# $$\text{minimise } \tfrac12 \|w\|^2 \quad \text{subject to } y_i\, w \cdot x_i \ge 1 \text{ for all } i.$$
#
# Throughout this section the classes can be separated by a hyperplane *through the origin*. Many
# paper cases use the same **three points**:
#
# $$x_1 = (1, 0),\ y_1 = +1; \qquad x_2 = (0, -2),\ y_2 = -1; \qquad x_3 = (1, 2),\ y_3 = +1.$$

# %% [raw]
# # BEGIN QUESTION
# name: margin_width
# manual: true
# points: 2
# syllabus: {HM-1: 'Show how close two opposite examples can come without violating the hard margin.'}
# rubric:
#   - {id: bound, points: 1, text: 'Adds the two constraints and applies Cauchy–Schwarz to get the distance 2/‖w‖ (not 1/‖w‖ or 2/‖w‖²).'}
#   - {id: attained, points: 1, text: 'Gives a feasible pair at exactly that distance, and concludes that a shorter w means a wider street.'}

# %% [markdown]
# ### Question 1: Why a short $w$?
#
# Fix $w \ne 0$. Let $x_+$ and $x_-$ be any two points, labelled $+1$ and $-1$, that satisfy the
# constraints. Show that $\|x_+ - x_-\| \ge 2/\|w\|$, and that no larger bound holds for all such pairs.
# What, then, is the objective asking for?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The constraints say $w \cdot x_+ \ge 1$ and $-w \cdot x_- \ge 1$. Adding them and applying
# Cauchy–Schwarz,
#
# $$2 \le w \cdot (x_+ - x_-) \le \|w\|\, \|x_+ - x_-\|,$$
#
# so the distance is at least $2/\|w\|$. For equality take any $x_-$ with $w \cdot x_- = -1$, such as
# $-w/\|w\|^2$, and put $x_+ = x_- + 2w/\|w\|^2$. Then $w \cdot x_+ = 1$ and the distance is exactly
# $2/\|w\|$. This is the width of the street, so minimising $\tfrac12\|w\|^2$ asks for the widest street
# with no example inside it.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: closest_pair
# points: [1, 2]

# %% [markdown]
# ### Exercise 2: Across the street
#
# A bound is more convincing once you have seen it reached. Given $w \ne 0$, in any dimension, build
# two points with $w \cdot x_+ \ge 1$ and $w \cdot x_- \le -1$ that are as close together as possible.
# There are many such pairs, and any one will do.
#
# *On paper first:* for $w = (3, 4)$ your points should be $0.4$ apart.
#
# <details><summary>Hint</summary>
#
# In which direction does the score change fastest, and by how much per unit of distance?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def closest_pair(w):
    """Return (x_plus, x_minus), each of shape (d,). w: (d,), not zero."""
    # BEGIN SOLUTION
    x_plus = w / (w @ w)
    return x_plus, -x_plus
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(closest_pair, np):
    from mlcourse.checks import call

    w = np.array([3.0, 4])
    result = call(closest_pair, w=w)
    plus, minus = (part.array(2) for part in result.parts(2))
    result.require(
        w @ plus >= 1 - 1e-7 and w @ minus <= -1 + 1e-7,
        "a score of at least +1, then a score of at most -1",
        "Compute the score of each of your points.",
    )
    result.require(
        abs(np.linalg.norm(plus - minus) - 0.4) < 1e-7,
        "two points 0.4 apart",
        "When is each inequality in your answer to Question 1 an equality?",
    )


# %%
# HIDDEN
def test_pair_is_feasible_and_closest(closest_pair, np):
    from mlcourse.checks import call, seeded

    rng = seeded(402)
    for w in (np.array([-0.4]), np.append(0, rng.normal(size=2)), 3 * rng.normal(size=5)):
        result = call(closest_pair, w=w)
        plus, minus = (part.array(len(w)) for part in result.parts(2))
        result.require(min(w @ plus, -w @ minus) >= 1 - 1e-7, "a feasible pair", "Check scores.")
        width = np.linalg.norm(plus - minus) * np.linalg.norm(w)
        result.require(abs(width - 2) < 1e-6, "a closest pair", "Check the distance.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Your pair will appear in the first picture of a trained SVM. To train one, we need its dual.

# %% [raw]
# # BEGIN QUESTION
# name: hard_derivation
# manual: true
# points: 5
# syllabus:
#   HM-2: 'Write the hard-margin problem as a saddle point of its Lagrangian.'
#   HM-3: 'Minimise the Lagrangian over the weights for fixed multipliers.'
#   HM-4: 'Derive the hard-margin dual, solve it as a quadratic program and certify the result.'
# rubric:
#   - {id: lagrangian, points: 1, text: 'The Lagrangian is ½‖w‖² − Σαᵢ(yᵢ w·xᵢ − 1) with α ≥ 0, signs included.'}
#   - {id: saddle, points: 1, text: 'The minimum over w is outside and the maximum over α inside, because that maximum is ½‖w‖² for a feasible w and infinite otherwise.'}
#   - {id: inner, points: 1, text: 'Sets the gradient in w to zero, labels included, and notes that convexity makes this the minimum.'}
#   - {id: substitute, points: 1, text: 'Substitutes back, recognising both quadratic terms as multiples of αᵀQα, which leaves the factor ½.'}
#   - {id: constraints, points: 1, text: 'Explains that every α ≥ 0 gives a finite minimum, so there is no other constraint (in particular no Σαᵢ yᵢ = 0).'}

# %% [markdown]
# ### Question 3: The first dual
#
# **(a)** Write down the Lagrangian $L(w, \alpha)$, with a multiplier $\alpha_i \ge 0$ for each example.
# Express the primal problem as a minimum and a maximum of $L$, one inside the other, and justify their
# order.
#
# **(b)** Strong duality lets you exchange the two. Show that, for fixed $\alpha$, $L$ is smallest at
#
# $$w(\alpha) = \sum_i \alpha_i y_i x_i.$$
#
# **(c)** Show that the dual problem is
#
# $$\text{maximise } D(\alpha) = \sum_i \alpha_i - \tfrac12 \alpha^\top Q \alpha \quad \text{subject to } \alpha \ge 0,$$
#
# and explain why $\alpha$ needs no further constraint.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The constraints are $1 - y_i\, w \cdot x_i \le 0$, so
#
# $$L(w, \alpha) = \tfrac12\|w\|^2 - \sum_i \alpha_i\,(y_i\, w \cdot x_i - 1).$$
#
# If $w$ violates constraint $i$, then $L$ grows without limit as $\alpha_i$ does. If $w$ is feasible, no
# term of the sum can raise $L$, and $\alpha = 0$ gives the maximum, $\tfrac12\|w\|^2$. Thus
# $\max_{\alpha \ge 0} L$ is the objective on the feasible set and $+\infty$ off it, and the primal problem
# is $\min_w \max_{\alpha \ge 0} L(w, \alpha)$.
#
# **(b)** $L$ is strictly convex in $w$, with gradient $w - \sum_i \alpha_i y_i x_i$. This vanishes only at
# $w(\alpha)$, which is therefore the minimiser.
#
# **(c)** At $w = w(\alpha)$ we have $\sum_i \alpha_i y_i\, w \cdot x_i = \|w\|^2 = \sum_{i,j} \alpha_i \alpha_j y_i y_j\, x_i \cdot x_j = \alpha^\top Q \alpha$, so
#
# $$D(\alpha) = \tfrac12 \alpha^\top Q \alpha - \alpha^\top Q \alpha + \sum_i \alpha_i = \sum_i \alpha_i - \tfrac12 \alpha^\top Q \alpha.$$
#
# A further constraint would be needed only to exclude multipliers for which the inner minimum is
# $-\infty$. Here the only primal variable is $w$, and the minimum over it is finite for every $\alpha$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: hard_lagrangian
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 4: See the saddle
#
# Turn your Lagrangian and its minimiser $w(\alpha)$ into code, so that we can look at them. Both must
# work for any $\alpha \ge 0$, and the Lagrangian for any $w$, feasible or not. You will use
# `primal_weights` for the rest of the lesson.
#
# *On paper first:* on the three points, $\alpha = (2, 1, 0)$ gives $w(\alpha) = (2, 2)$. With that
# $\alpha$ and $w = (2, 1)$, $L = -0.5$.
#
# <details><summary>Hint</summary>
#
# A sum over examples of a number times a row of $X$ is one vector–matrix product.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def hard_lagrangian(w, alpha, X, y):
    """Return L(w, alpha) as a number. w: (d,). alpha, y: (n,). X: (n, d)."""
    # BEGIN SOLUTION
    return 0.5 * w @ w - alpha @ (y * (X @ w) - 1)
    # END SOLUTION


def primal_weights(alpha, X, y):
    """Return w(alpha), of shape (d,)."""
    # BEGIN SOLUTION
    return (alpha * y) @ X
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(hard_lagrangian, primal_weights, np):
    from mlcourse.checks import call

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    alpha = np.array([2.0, 1, 0])
    result = call(hard_lagrangian, w=np.array([2.0, 1]), alpha=alpha, X=X, y=y)
    result.diagnose(5.5, -0.5, "Should a constraint that holds raise L or lower it?")
    result.equals(-0.5, "Work out the three margins by hand, then each term of L.")
    result = call(primal_weights, alpha=alpha, X=X, y=y)
    result.equals([2, 2], "Write out the three terms of the sum.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_lagrangian_values(hard_lagrangian, np):
    from mlcourse.checks import call, seeded

    rng = seeded(404)
    X, y = rng.normal(size=(7, 3)), np.array([1, -1, 1, 1, -1, 1, 1])
    w, alpha = rng.normal(size=3), rng.uniform(0.1, 2, 7)
    X[0], X[1] = 2.5 * w / (w @ w), w
    expected = reference.hard_lagrangian(w, alpha, X, y)
    call(hard_lagrangian, w=w, alpha=alpha, X=X, y=y).equals(expected, "Try violated constraints.")


# %%
# HIDDEN
def test_weights_make_the_gradient_vanish(primal_weights, np):
    from mlcourse.checks import call, seeded

    rng = seeded(405)
    alpha, X, y = rng.uniform(0, 2, 6), rng.normal(size=(6, 4)), np.array([-1, -1, 1, -1, 1, -1])
    expected = reference.primal_weights(alpha, X, y)
    call(primal_weights, alpha=alpha, X=X, y=y).equals(expected, "Try any multipliers.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# With the single example $x = 2$, $y = +1$, both $w$ and $\alpha$ are numbers and we can draw all of $L$.
# The constraint is $w \ge 1/2$, so the optimal value is $1/8$.

# %%
if grader.ready("hard_lagrangian"):
    one = np.array([[2.0]]), np.array([1])
    w_axis, a_axis = np.linspace(-0.1, 1.1, 49), np.linspace(0, 0.5, 41)
    surface = [[hard_lagrangian(w, a, *one) for w in w_axis[:, None]] for a in a_axis[:, None]]
    valley = np.array([primal_weights(a, *one) for a in a_axis[:, None]])
    floor = [hard_lagrangian(w, a, *one) for w, a in zip(valley, a_axis[:, None])]

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
    fig.colorbar(left.contourf(w_axis, a_axis, surface, 24, cmap="cividis"), label="L(w, α)")
    left.plot(valley[:, 0], a_axis, color=plots.RED, label="valley: w(α)")
    left.plot(0.5, 0.25, "o", color="white", markeredgecolor="black", label="saddle point")
    left.set(title="The Lagrangian of one example", xlabel="w", ylabel="α")
    left.legend(loc="upper left")
    right.plot(a_axis, floor, color=plots.RED, label="L along the valley")
    right.axhline(1 / 8, color=plots.GREY, linestyle="--", label="primal optimum, 1/8")
    right.set(title="The height of the valley floor", xlabel="α", ylabel="D(α)")
    right.legend()
    plt.show()

# %% [markdown]
# *Pause and look.* Walk straight up the left panel at $w = 0.2$, and again at $w = 0.8$. Why does $L$
# rise on one walk and fall on the other? Where on the right are weak and strong duality?

# %% [raw]
# # BEGIN QUESTION
# name: hard_dual
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 5: Hand it to the solver
#
# The dual of Question 3 is a quadratic program, though not yet in the form that `solve_qp` takes.
# Translate it and return the optimal $\alpha$. The examples with $\alpha_i > 0$ are called the *support
# vectors*. You are given $K$ rather than $X$, for a reason that Question 7 explains.
#
# An optimal $\alpha$ need not be unique. For this and every later dual, the hidden tests accept any
# feasible $\alpha$ whose relative gap is below $10^{-4}$.
#
# *On paper first:* the three points give $\alpha = (1, 1/4, 0)$. Find $w$ and the three margins.
#
# <details><summary>Hint</summary>
#
# Compare the dual with the docstring of `solve_qp`, term by term. Which way does each optimise?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def hard_dual(K, y):
    """Return an optimal alpha, of shape (n,). K: (n, n) Gram matrix. y: (n,) labels, -1 or +1."""
    # BEGIN SOLUTION
    return solve_qp(np.outer(y, y) * K, -np.ones(len(y)), lb=0)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(hard_dual, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(hard_dual, K=K, y=y)
    result.equals([1, 0.25, 0], "Print what you pass to solve_qp, and check each sign.", atol=1e-3)
    result.keeps_inputs()


# %%
# HIDDEN
def test_certified_on_separable_points(hard_dual, np):
    from mlcourse.checks import call, seeded

    rng = seeded(406)
    X, y = 0.4 * rng.normal(size=(12, 3)), np.repeat([1, -1], [8, 4])
    X[:, 0] = y * rng.uniform(0.1, 0.6, 12)
    result = call(hard_dual, K=X @ X.T, y=y)
    alpha = result.array(12)
    lower, upper = reference.hard_certificate(alpha, X @ X.T, y)
    result.require(alpha.min() > -1e-5, "feasible multipliers", "Check the constraints.")
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the objective.")


# %%
# HIDDEN
def test_certified_when_multipliers_are_large(hard_dual, np):
    from mlcourse.checks import call, seeded

    X, y = 0.02 * seeded(407).normal(size=(6, 12)), np.array([-1, 1, -1, -1, 1, -1])
    X[5] = 3 * X[0]
    result = call(hard_dual, K=X @ X.T, y=y)
    alpha = result.array(6)
    lower, upper = reference.hard_certificate(alpha, X @ X.T, y)
    result.require(alpha.min() > -1e-5 * alpha.max(), "feasible multipliers", "Check the bounds.")
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the objective.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: hard_certificate
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 6: Ask for the receipt
#
# Now check the solver's work. Any $\alpha \ge 0$ gives the lower bound $D(\alpha)$. An upper bound needs a
# *feasible* $w$, and $w(\alpha)$ may not be one. So let $m$ be the smallest margin of $w(\alpha)$.
#
# - If $m > 0$, then $w(\alpha)/m$ has smallest margin exactly $1$. Its objective is the upper bound.
#   Rescale in this way whether $m$ is below $1$ or above it.
# - If $m \le 0$, no positive multiple of $w(\alpha)$ is feasible. The upper bound is `np.inf`.
#
# *On paper first:* on the three points, $\alpha = (2, 1, 0)$ gives $m = 2$ and the bounds $(-1, 1)$.
#
# <details><summary>Hint</summary>
#
# You cannot form $w$ without $X$, and you need not. What is entry $i$ of $Q\alpha$?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def hard_certificate(alpha, K, y):
    """Return (lower, upper), two numbers that enclose the optimal value. alpha: (n,), >= 0."""
    # BEGIN SOLUTION
    margins = y * (K @ (alpha * y))
    half_square, smallest = 0.5 * alpha @ margins, margins.min()
    upper = half_square / smallest**2 if smallest > 0 else np.inf
    return alpha.sum() - half_square, upper
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(hard_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(hard_certificate, alpha=np.array([2.0, 1, 0]), K=K, y=y)
    result.diagnose((-1, 2), (-1, 1), "When w is halved, what happens to the objective?")
    result.equals((-1, 1), "By hand, w is (2, 2). Compare its margins and length with yours.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_bounds_after_rescaling(hard_certificate, np):
    from mlcourse.checks import call, seeded

    rng = seeded(408)
    y = np.array([1, -1, 1, 1, -1, 1])
    X = y[:, None] * rng.uniform(0.2, 1.5, (6, 3))
    X[5] = 0.1 * X[0]
    for scale in (0.01, 30):
        alpha = scale * np.append(rng.uniform(0.5, 1, 5), 0)
        expected = reference.hard_certificate(alpha, X @ X.T, y)
        call(hard_certificate, alpha=alpha, K=X @ X.T, y=y).equals(expected, "Try m below 1.")


# %%
# HIDDEN
def test_no_upper_bound_without_separation(hard_certificate, np):
    from mlcourse.checks import call, seeded

    X, y = seeded(409).normal(size=(4, 2)), np.array([1, 1, -1, 1])
    X[1] = -0.5 * X[0]
    for alpha in (np.array([1.5, 0.2, 0.4, 0]), np.zeros(4)):
        expected = reference.hard_certificate(alpha, X @ X.T, y)
        call(hard_certificate, alpha=alpha, K=X @ X.T, y=y).equals(expected, "Try m <= 0.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Here is your first certified SVM. Beside it is an impostor that gives every example the same
# multiplier, chosen to make $D$ as large as it can.

# %%
X_hard, y_hard = two_clouds(3, 16, 24, centre=(0, 0), offset=(1.5, 1.0), spread=0.6)
K_hard = X_hard @ X_hard.T

if grader.ready("closest_pair", "hard_lagrangian", "hard_dual", "hard_certificate"):
    alpha_hard = np.asarray(hard_dual(K_hard, y_hard))
    alpha_equal = np.full(40, 40 / (y_hard @ K_hard @ y_hard))
    gap_hard = receipt("the solver", hard_certificate(alpha_hard, K_hard, y_hard))
    gap_equal = receipt("equal multipliers", hard_certificate(alpha_equal, K_hard, y_hard))

    fig, axes = plt.subplots(1, 2, figsize=(10, 4.6))
    for ax, a, name in zip(axes, (alpha_hard, alpha_equal), ("The solver", "Equal multipliers")):
        w = np.asarray(primal_weights(a, X_hard, y_hard))
        pair = np.array(closest_pair(w))
        title = f"{name}: {is_support(a).sum()} of 40 multipliers are positive"
        draw_street(ax, lambda Z, w=w: Z @ w, X_hard, y_hard, a, title)
        ax.plot(*pair.T, "s-", color=plots.GREEN, markersize=4, label="your closest pair")
    legend_below(ax)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: hard_reading
# manual: true
# points: 3
# syllabus: {HM-5: 'Train and predict with a kernel, without forming the weights.'}
# rubric:
#   - {id: receipts, points: 1, text: 'The wide street contains examples, so that w is infeasible. The small gap proves that no feasible w does appreciably better than the solver, and says nothing about test accuracy.'}
#   - {id: training, points: 1, text: 'The dual uses the data only through inner products, so Kᵢⱼ = k(xᵢ, xⱼ) is the only change.'}
#   - {id: scoring, points: 1, text: 'Expands w·ψ(z) into kernel values, and notes that Σαᵢ yᵢ xᵢ lies in the input space and is not the w of this model.'}

# %% [markdown]
# ### Question 7: What the receipt proves, and what the dual never saw
#
# **(a)** Both boundaries above separate the classes, and the impostor's street is wider. Why is it not
# the better solution? Say exactly what the solver's small gap proves, and name something that you care
# about which it does not prove.
#
# **(b)** Replace each $x$ by a feature vector $\psi(x)$, perhaps a very long one, and suppose that the
# *kernel* $k(x, z) = \psi(x) \cdot \psi(z)$ is cheap to compute. What changes in the dual? Show that the
# score of a new point $z$ is $\sum_i \alpha_i y_i\, k(x_i, z)$. Could you instead compute
# `primal_weights(alpha, X, y)` and multiply it by $z$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The impostor's street has examples inside it, so its $w$ is infeasible. Rescaled until it is
# feasible, its objective is the printed upper bound, which is larger than the solver's: the street that
# it can honestly claim is narrower. The solver's gap proves, by weak duality, that no feasible $w$ has an
# objective below the lower bound, so the solver's rescaled $w$ is optimal to within the gap. That is a
# statement about this objective on these training points. It proves nothing about accuracy on new data.
#
# **(b)** The derivation goes through with $\psi(x_i)$ for $x_i$. The data enter the dual only through
# inner products, so the one change is $K_{ij} = k(x_i, x_j)$. Now $w = \sum_i \alpha_i y_i \psi(x_i)$, and
#
# $$w \cdot \psi(z) = \sum_i \alpha_i y_i\, \psi(x_i) \cdot \psi(z) = \sum_i \alpha_i y_i\, k(x_i, z).$$
#
# No: $\sum_i \alpha_i y_i x_i$ is a vector in the input space, whereas $w$ lives in the feature space.
# Multiplying it by $z$ gives a linear function of $z$, which in general is a different classifier.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: kernel_scores
# points: [1, 2]

# %% [markdown]
# ### Exercise 8: Scores without $w$
#
# To draw a kernel machine, or to use one, we need its scores at new points:
#
# $$\text{score}(z) = \sum_i \alpha_i y_i\, k(x_i, z).$$
#
# `kernel(A, B)` takes two arrays of points, of shapes `(p, d)` and `(q, d)`, and returns the `(p, q)`
# matrix of kernel values. Return real scores, not labels.
#
# *On paper first:* on the three points, with $\alpha = (2, 1, 0)$ and $k(x, z) = (x \cdot z)^2$, the points
# $(1, 1)$ and $(3, 0)$ score $-2$ and $18$.
#
# <details><summary>Hint</summary>
#
# One call of `kernel` is enough. Which axis of its result runs over the training examples?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def kernel_scores(alpha, X, y, Z, kernel):
    """Return the (m,) scores of the rows of Z. alpha, y: (n,). X: (n, d). Z: (m, d)."""
    # BEGIN SOLUTION
    return kernel(Z, X) @ (alpha * y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(kernel_scores, np):
    from mlcourse.checks import call

    def squared_product(A, B):
        return np.inner(A, B) ** 2

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    alpha, Z = np.array([2.0, 1, 0]), np.array([[1.0, 1], [3, 0]])
    result = call(kernel_scores, alpha=alpha, X=X, y=y, Z=Z, kernel=squared_product)
    result.diagnose([4, 6], [-2, 18], "These are linear scores. Where did you use the kernel?")
    result.equals([-2, 18], "Write out the three terms of the first score.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_agrees_with_explicit_quadratic_features(kernel_scores, np):
    from mlcourse.checks import call, seeded

    def features(A):
        A = np.column_stack([np.ones(len(A)), A])
        return (A[:, :, None] * A[:, None, :]).reshape(len(A), -1)

    def quadratic(A, B):
        return (1 + np.inner(A, B)) ** 2

    rng = seeded(410)
    alpha, X, y = rng.uniform(0.1, 2, 5), rng.normal(size=(5, 3)), np.array([1, -1, -1, 1, -1])
    for Z in (rng.normal(size=(4, 3)), rng.normal(size=(1, 3))):
        expected = features(Z) @ reference.primal_weights(alpha, features(X), y)
        result = call(kernel_scores, alpha=alpha, X=X, y=y, Z=Z, kernel=quadratic)
        result.equals(expected, "Compare with explicit features.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# No straight line separates a disc from its surroundings. We try two kernels that can: the *quadratic*
# kernel $(1 + x \cdot z)^2$ and the *radial basis function* (RBF) kernel $\exp(-\gamma\|x - z\|^2)$.


# %%
def linear_kernel(A, B):
    return A @ B.T


def quadratic_kernel(A, B):
    return (1 + A @ B.T) ** 2


def rbf_kernel(A, B, gamma=0.5):
    return np.exp(-gamma * ((A[:, None] - B[None]) ** 2).sum(axis=2))


# %%
X_disc = np.random.default_rng(1).uniform(-2, 2, (90, 2))
radius = np.linalg.norm(X_disc, axis=1)
X_disc, y_disc = (
    X_disc[abs(radius - 1.3) > 0.2],
    np.where(radius < 1.3, 1, -1)[abs(radius - 1.3) > 0.2],
)

if grader.ready("hard_dual", "hard_certificate", "kernel_scores"):
    fig, axes = plt.subplots(1, 2, figsize=(9, 4.8))
    gaps_kernel = []
    for ax, name, k in zip(axes, ("Quadratic", "RBF"), (quadratic_kernel, rbf_kernel)):
        a = np.asarray(hard_dual(k(X_disc, X_disc), y_disc))
        gaps_kernel.append(receipt(name, hard_certificate(a, k(X_disc, X_disc), y_disc)))
        title = f"{name} kernel: {is_support(a).sum()} support vectors"
        draw_street(
            ax, lambda Z, a=a, k=k: kernel_scores(a, X_disc, y_disc, Z, k), X_disc, y_disc, a, title
        )
    legend_below(ax)
    plt.show()

# %% [markdown]
# *Pause and look.* The street is straight in the feature space and curved here. On which curves do the
# support vectors lie? With `linear_kernel`, `hard_dual` stops with an error on these points. What
# happens to the dual when the primal has no feasible point?
#
# ## 3. The soft margin
#
# Real classes overlap. So let example $i$ fall short of its margin by a *slack* $\xi_i$, at a price
# $C > 0$ per unit. There is still no bias.
#
# $$\text{minimise } \tfrac12\|w\|^2 + C \sum_i \xi_i \quad \text{subject to } \xi_i \ge 1 - y_i\, w \cdot x_i \text{ and } \xi_i \ge 0.$$

# %% [raw]
# # BEGIN QUESTION
# name: soft_derivation
# manual: true
# points: 6
# syllabus:
#   SM-1: 'Eliminate the slacks to obtain regularised hinge loss, and relate its parameter to C.'
#   SM-2: 'Write the soft-margin Lagrangian and its stationarity conditions.'
#   CA-1: 'Derive, solve and certify the box-constrained dual of the SVM without a bias.'
# rubric:
#   - {id: slack, points: 1, text: 'The objective increases with each slack, which has two lower bounds, so the best slack is the larger of them.'}
#   - {id: lambda, points: 1, text: 'Divides by C to find λ = 1/C (not C or 1/(nC)); the minimisers agree and the optimal values differ by the factor C.'}
#   - {id: only_best, points: 1, text: 'Says that a feasible slack may exceed the hinge loss: equality holds for the best slacks, hence at the optimum.'}
#   - {id: lagrangian, points: 1, text: 'The Lagrangian has both families of multipliers, α ≥ 0 and β ≥ 0, with the right signs.'}
#   - {id: stationarity, points: 1, text: 'Differentiates in w and in each slack to obtain both conditions.'}
#   - {id: dual, points: 1, text: 'The slack terms cancel, and eliminating β ≥ 0 leaves the box, with no equality constraint.'}

# %% [markdown]
# ### Question 9: Slack, hinge loss and a box
#
# **(a)** Show that, for fixed $w$, the best slack is the *hinge loss* $\max(0, 1 - y_i\, w \cdot x_i)$.
# Does $\xi_i$ equal the hinge loss at every feasible point?
#
# **(b)** For which $\lambda$ does $\tfrac\lambda2 \|w\|^2 + \sum_i \max(0, 1 - y_i\, w \cdot x_i)$ have the
# same minimiser as the soft-margin problem, whatever the data? How are the two optimal values related?
#
# **(c)** Write the Lagrangian, with multipliers $\alpha_i$ for the first family of constraints and
# $\beta_i$ for the second. Show that stationarity gives $w = w(\alpha)$ and $\alpha_i + \beta_i = C$, and
# that the dual is
#
# $$\text{maximise } D(\alpha) = \sum_i \alpha_i - \tfrac12 \alpha^\top Q \alpha \quad \text{subject to } 0 \le \alpha_i \le C.$$

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** With $w$ fixed, each $\xi_i$ appears in its own term $C\xi_i$, which increases with it, and is
# bounded below by $0$ and by $1 - y_i\, w \cdot x_i$. The best value is the larger bound. Anything above
# that is feasible too, so the equality need not hold at a feasible point. It does hold at the optimum.
#
# **(b)** Substituting the best slacks leaves $\tfrac12\|w\|^2 + C\sum_i \max(0, 1 - y_i\, w \cdot x_i)$.
# Dividing by $C > 0$ does not move the minimiser and gives the stated form with $\lambda = 1/C$. The
# soft-margin optimal value is $C$ times that of the $\lambda$ form.
#
# **(c)** With $\alpha, \beta \ge 0$,
#
# $$L = \tfrac12\|w\|^2 + C\sum_i \xi_i + \sum_i \alpha_i (1 - y_i\, w \cdot x_i - \xi_i) - \sum_i \beta_i \xi_i.$$
#
# Setting $\nabla_w L = w - \sum_i \alpha_i y_i x_i$ to zero gives $w = w(\alpha)$. $L$ is linear in $\xi_i$ with
# slope $C - \alpha_i - \beta_i$, so its minimum is $-\infty$ unless $\alpha_i + \beta_i = C$. When that holds
# the slacks drop out, what remains is the hard-margin Lagrangian, and its minimum is $D(\alpha)$ as in
# Question 3. The $\beta_i$ do not appear in $D$, and a suitable $\beta_i = C - \alpha_i \ge 0$ exists exactly
# when $\alpha_i \le C$. That leaves $0 \le \alpha_i \le C$ and nothing else.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: soft_pieces
# points: [1, 1, 1, 1]

# %% [markdown]
# ### Exercise 10: Put the derivation to the test
#
# A slip in a derivation is easier to see in a picture than on the page. Code three results of
# Question 9: the best slacks, your $\lambda$ for a problem with $n$ examples, and the Lagrangian. The
# Lagrangian must be right for any arguments, stationary or not. The public test checks only that
# $\lambda$ is a number; the figure will tell you more.
#
# *On paper first:* on the three points, $w = (0.5, 0.5)$ has best slacks $(0.5, 0, 0)$. With that $w$,
# $\xi = (1, 0, 2)$, $\alpha = (1, 2, 1)$, $\beta = (1, 3, 2)$ and $C = 2$, $L = -1.75$.
#
# <details><summary>Hint</summary>
#
# `np.maximum` compares entry by entry; `np.max` does something else. Put each constraint in the form $g \le 0$ before you multiply it.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def best_slack(w, X, y):
    """Return the (n,) slacks that are best for this w. w: (d,). X: (n, d). y: (n,)."""
    # BEGIN SOLUTION
    return np.maximum(0, 1 - y * (X @ w))
    # END SOLUTION


def hinge_lambda(C, n):
    """Return the lambda of Question 9(b). Use whichever arguments you need."""
    # BEGIN SOLUTION
    return 1 / C
    # END SOLUTION


def soft_lagrangian(w, xi, alpha, beta, X, y, C):
    """Return the Lagrangian as a number. xi, alpha, beta: (n,)."""
    # BEGIN SOLUTION
    return 0.5 * w @ w + C * xi.sum() + alpha @ (1 - y * (X @ w) - xi) - beta @ xi
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(best_slack, hinge_lambda, soft_lagrangian, np):
    from mlcourse.checks import call

    w, X, y = np.array([0.5, 0.5]), np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    call(best_slack, w=w, X=X, y=y).equals([0.5, 0, 0], "The margins are 0.5, 1 and 1.5.")
    call(hinge_lambda, C=2.0, n=3).number()
    xi, alpha, beta = np.array([[1.0, 0, 2], [1, 2, 1], [1, 3, 2]])
    result = call(soft_lagrangian, w=w, xi=xi, alpha=alpha, beta=beta, X=X, y=y, C=2.0)
    result.equals(-1.75, "Print the objective and each family of constraint terms separately.")


# %%
# HIDDEN
def test_slack_is_the_smallest_feasible(best_slack, np):
    from mlcourse.checks import call, seeded

    rng = seeded(411)
    w, X, y = rng.normal(size=3), rng.normal(size=(6, 3)), np.array([1, -1, -1, 1, -1, -1])
    X *= (np.array([-1.7, 0.3, 2.2, 1.4, -0.2, 0.8]) / (y * (X @ w)))[:, None]
    call(best_slack, w=w, X=X, y=y).equals([2.7, 0.7, 0, 0, 1.2, 0.2], "Try every kind of margin.")


# %%
# HIDDEN
def test_lambda_gives_the_same_minimiser(hinge_lambda):
    from mlcourse.checks import call

    for C, n in ((0.3, 7), (12.5, 40)):
        call(hinge_lambda, C=C, n=n).equals(reference.hinge_lambda(C, n), "Compare the objectives.")


# %%
# HIDDEN
def test_lagrangian_values(soft_lagrangian, np):
    from mlcourse.checks import call, seeded

    rng = seeded(412)
    w, X, y = rng.normal(size=3), rng.normal(size=(5, 3)), np.array([1, -1, 1, 1, 1])
    xi, (alpha, beta) = rng.uniform(0.2, 2, 5) * [1, 1, -1, 1, -1], rng.uniform(0, 2, (2, 5))
    result = call(soft_lagrangian, w=w, xi=xi, alpha=alpha, beta=beta, X=X, y=y, C=0.7)
    result.equals(reference.soft_lagrangian(w, xi, alpha, beta, X, y, 0.7), "Check every term.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("soft_pieces"):
    line = np.array([[0.4], [1.0], [1.6], [0.3], [-0.7], [-1.2]]), np.array([1, 1, 1, -1, -1, -1])
    w_axis, price = np.linspace(-0.5, 2, 501), 0.25
    total_slack = np.array([np.sum(best_slack(w, *line)) for w in w_axis[:, None]])
    forms = {
        f"soft-margin objective, C = {price}": w_axis**2 / 2 + price * total_slack,
        "hinge form, with your λ": hinge_lambda(price, 6) * w_axis**2 / 2 + total_slack,
    }

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
    for name, values in forms.items():
        left.plot(w_axis, values, "o-", markevery=[values.argmin()], label=name)
    left.set(title="Two objectives and their minima (dots)", xlabel="w", ylabel="objective")
    left.legend()
    xi_axis = np.linspace(-2, 2, 5)
    for b in (0.05, 0.15, 0.25):
        fixed = np.full(6, 0.1), np.full(6, b), *line, price
        values = [soft_lagrangian(np.ones(1), np.full(6, t), *fixed) for t in xi_axis]
        right.plot(xi_axis, values, label=f"every α = 0.1, every β = {b}")
    right.set(title=f"The Lagrangian at w = 1, C = {price}", xlabel="every slack ξ", ylabel="L")
    right.set_ylim(top=3)
    right.legend(loc="upper center")
    plt.show()

# %% [markdown]
# *Pause and look.* If your $\lambda$ is right, one dot lies directly above the other. On the right, only
# one of the three lines is bounded below. What is the dual function worth for the other two?

# %% [raw]
# # BEGIN QUESTION
# name: soft_dual
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 11: Solve and certify the soft margin
#
# Solve the dual of Question 9, and write its certificate. The lower bound is $D(\alpha)$, for any $\alpha$
# in the box. The upper bound is easier than before, because slack makes every $w$ feasible: it is the
# primal objective at $w(\alpha)$, not rescaled, with its best slacks. Work from $K$ again.
#
# *On paper first:* the three points with $C = 0.5$ give $\alpha = (0.5, 0.25, 0)$. The poorer candidate
# $\alpha = (0.5, 0, 0)$ has the bounds $(0.375, 1.125)$.
#
# <details><summary>Hint</summary>
#
# Start from Exercises 5 and 6, and change only what the mathematics changed.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def soft_dual(K, y, C):
    """Return an optimal alpha, of shape (n,), for the soft margin without a bias."""
    # BEGIN SOLUTION
    return solve_qp(np.outer(y, y) * K, -np.ones(len(y)), lb=0, ub=C)
    # END SOLUTION


def soft_certificate(alpha, K, y, C):
    """Return (lower, upper). alpha: (n,), feasible but perhaps not optimal."""
    # BEGIN SOLUTION
    margins = y * (K @ (alpha * y))
    half_square = 0.5 * alpha @ margins
    return alpha.sum() - half_square, half_square + C * np.maximum(0, 1 - margins).sum()
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(soft_dual, soft_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 0, 1], [0, 4, -4], [1, -4, 5]]), np.array([1, -1, 1])
    result = call(soft_dual, K=K, y=y, C=0.5)
    result.equals([0.5, 0.25, 0], "Compare your constraints with the dual, one by one.", atol=1e-3)
    result.keeps_inputs()
    result = call(soft_certificate, alpha=np.array([0.5, 0, 0]), K=K, y=y, C=0.5)
    result.equals((0.375, 1.125), "By hand, w is (0.5, 0). What are its three slacks?")


# %%
# HIDDEN
def test_certified_on_overlapping_classes(soft_dual, np):
    from mlcourse.checks import call, seeded

    y, C = np.repeat([1, -1], [9, 4]), 2.5
    X = seeded(413).normal(size=(13, 3)) + y[:, None]
    X[0], X[1] = -0.3 * X[2], 4 * X[2]
    result = call(soft_dual, K=X @ X.T, y=y, C=C)
    alpha = result.array(13)
    lower, upper = reference.soft_certificate(alpha, X @ X.T, y, C)
    result.require(alpha.min() > -1e-5 and alpha.max() < C + 1e-5, "feasibility", "Check the box.")
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the objective.")


# %%
# HIDDEN
def test_bounds_away_from_the_optimum(soft_certificate, np):
    from mlcourse.checks import call, seeded

    rng = seeded(414)
    X, y, alpha = rng.normal(size=(7, 3)), np.repeat([-1, 1], [5, 2]), rng.uniform(0.1, 1.7, 7)
    X[0], X[1], alpha[:2] = 30 * X[2], -20 * X[2], 0
    result = call(soft_certificate, alpha=alpha, K=X @ X.T, y=y, C=1.7)
    result.equals(reference.soft_certificate(alpha, X @ X.T, y, 1.7), "Try a poor candidate.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
X_soft, y_soft = two_clouds(5, 35, 45, centre=(0, 0), offset=(1.0, 0.7), spread=0.9)
K_soft = X_soft @ X_soft.T


def draw_soft(C, ax=None):
    """Fit the soft margin, draw it and print its receipt. Return the multipliers and the gap."""
    a = np.asarray(soft_dual(K_soft, y_soft, C))
    w = np.asarray(primal_weights(a, X_soft, y_soft))
    title = f"C = {C:.3g}: width {2 / np.linalg.norm(w):.2f}, {is_support(a).sum()} support vectors"
    panel = ax or plt.subplots(figsize=(7.5, 4.6))[1]
    draw_street(panel, lambda Z: Z @ w, X_soft, y_soft, a, title)
    if ax is None:
        legend_below(panel)
    return a, receipt(f"C = {C:.3g}", soft_certificate(a, K_soft, y_soft, C))


# %%
if grader.ready("hard_lagrangian", "soft_dual"):
    fig, axes = plt.subplots(1, 3, figsize=(12, 4.2))
    soft_fits = {C: draw_soft(C, ax) for C, ax in zip((0.01, 0.2, 20), axes)}
    legend_below(axes[0])
    plt.show()
    plots.slider(draw_soft, "C", np.logspace(-3, 2, 16), start=1)

# %% [markdown]
# Move the slider and watch the rings. Whatever $C$ is, they seem to obey a rule.

# %% [raw]
# # BEGIN QUESTION
# name: spectators
# manual: true
# points: 4
# syllabus:
#   SM-3: 'Use complementary slackness to relate each margin to its multiplier.'
#   SM-4: 'Prove, and confirm by refitting, that examples beyond the street can be deleted.'
# rubric:
#   - {id: beyond, points: 1, text: 'A margin above 1 makes the first constraint strict, so complementary slackness gives αᵢ = 0.'}
#   - {id: inside, points: 1, text: 'A margin below 1 gives a positive slack, hence βᵢ = 0 and αᵢ = C.'}
#   - {id: converses, points: 1, text: 'Both claims are false: a correct example inside the street has αᵢ = C, and an example of margin exactly 1 may have αᵢ = 0.'}
#   - {id: deletion, points: 1, text: 'The remaining variables satisfy the KKT conditions of the smaller problem with the same C, and its optimal w is unique.'}

# %% [markdown]
# ### Question 12: Who holds up the street?
#
# Take optimal $w, \xi, \alpha, \beta$ for the soft-margin problem, and let $m_i = y_i\, w \cdot x_i$.
#
# **(a)** Show that $m_i > 1$ implies $\alpha_i = 0$, and that $m_i < 1$ implies $\alpha_i = C$.
#
# **(b)** True or false, with reasons: "every correctly classified example has $\alpha_i = 0$"; "if
# $\alpha_i = 0$ then $m_i > 1$".
#
# **(c)** Delete every example with $m_i > 1$ and train again with the same $C$. Show that $w$ does not move.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Complementary slackness says $\alpha_i(1 - m_i - \xi_i) = 0$ and $\beta_i \xi_i = 0$. If $m_i > 1$ then,
# as $\xi_i \ge 0$, the factor $1 - m_i - \xi_i$ is negative, so $\alpha_i = 0$. If $m_i < 1$ then
# $\xi_i \ge 1 - m_i > 0$, so $\beta_i = 0$ and $\alpha_i = C - \beta_i = C$.
#
# **(b)** Both are false. An example with $0 < m_i < 1$ is classified correctly and has $\alpha_i = C$. For
# the second, take two copies of $x = 1$, $y = +1$, with $C = 2$. Then $w = 1$ and $\alpha = (1, 0)$ are optimal
# (both objectives equal $1/2$), and the second copy has $\alpha_i = 0$ with $m_i = 1$.
#
# **(c)** Keep $w$, and the $\xi_i, \alpha_i, \beta_i$ of the remaining examples. Feasibility, complementary
# slackness and $\alpha_i + \beta_i = C$ are conditions on one example at a time, so they still hold. The
# deleted examples had $\alpha_i = 0$, so $w = \sum_i \alpha_i y_i x_i$ still holds as well. These are the KKT
# conditions of the smaller problem, so $w$ is optimal for it. Its objective in hinge form is strictly
# convex in $w$, so it has no other optimal $w$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: prune_and_refit
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 13: Send the spectators home
#
# Run the experiment of Question 12(c). You are given `fit(X, y, C)`, which trains a soft-margin SVM and
# returns its $w$. Fit once, and give every example a *place* according to its margin $m_i$. A solver never
# returns a margin of exactly $1$, hence the tolerance.
#
# | Place | Meaning | Condition |
# |---|---|---|
# | $-1$ | short of its edge of the street | $m_i < 1 - \text{tol}$ |
# | $0$ | on the edge | $1 - \text{tol} \le m_i \le 1 + \text{tol}$ |
# | $+1$ | beyond the edge | $m_i > 1 + \text{tol}$ |
#
# Then delete the examples that Question 12(c) deletes, and fit again.
#
# *On paper first:* the three points with $C = 0.5$ have $w = (0.5, 0.5)$ and places $(-1, 0, 1)$.
#
# <details><summary>Hint</summary>
#
# A Boolean array selects rows of `X` and entries of `y` alike.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def prune_and_refit(fit, X, y, C, tol):
    """Return (place, w, w_refit): the (n,) places, and the (d,) weights before and after."""
    # BEGIN SOLUTION
    w = fit(X, y, C)
    margins = y * (X @ w)
    place = np.select([margins < 1 - tol, margins > 1 + tol], [-1, 1], 0)
    keep = place <= 0
    return place, w, fit(X[keep], y[keep], C)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_with_a_toy_fit(prune_and_refit, np):
    from mlcourse.checks import call

    def toy_fit(X, y, C):
        return np.array([C, len(y) / 6])

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    place, w, w_refit = call(prune_and_refit, fit=toy_fit, X=X, y=y, C=0.5, tol=1e-6).parts(3)
    place.equals([-1, 0, 1], "The margins are 0.5, 1 and 1.5.")
    w.equals([0.5, 0.5], "The second value is the first fit, to all the examples.")
    w_refit.equals([0.5, 2 / 6], "This toy fit returns (C, rows / 6). What did you pass to it?")


# %%
# HIDDEN
def test_places_respect_the_tolerance(prune_and_refit, np):
    from mlcourse.checks import call, seeded

    margins = np.array([-2, 0.5, 0.8125, 0.875, 0.9375, 1, 1.0625, 1.125, 1.1875, 3])
    order, y = seeded(415).permutation(10), np.repeat([1, -1], [3, 7])
    X = np.column_stack([y * margins[order] / 2, order])

    def fit(X, y, C):
        return np.array([2.0, 0])

    place = call(prune_and_refit, fit=fit, X=X, y=y, C=3.0, tol=0.125).parts(3)[0]
    place.equals(np.repeat([-1, 0, 1], [3, 5, 2])[order], "Use the tolerance on both sides.")


# %%
# HIDDEN
def test_refit_sees_the_right_rows_and_the_same_price(prune_and_refit, np):
    from mlcourse.checks import call, seeded

    rng = seeded(416)
    y = np.array([1, -1, -1, 1, -1, -1, 1, -1])
    X = rng.normal(size=(8, 3))
    X[:, 0], X[:, 1] = y * np.array([2, -1.5, 1.005, 0.4, 1.3, 0.995, 1, 4]), 0

    def fit(X, y, C):  # The middle weight records the call, and moves no margin.
        return np.array([1, C * np.dot(y, np.asarray(X)[:, 2]), 0])

    result = call(prune_and_refit, fit=fit, X=X, y=y, C=1.7, tol=0.01)
    result.equals(reference.prune_and_refit(fit, X, y, 1.7, 0.01), "Check the second fit.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("hard_lagrangian", "soft_dual", "prune_and_refit"):

    def fit_soft(X, y, C):
        return np.asarray(primal_weights(np.asarray(soft_dual(X @ X.T, y, C)), X, y))

    place, w_all, w_few = map(np.asarray, prune_and_refit(fit_soft, X_soft, y_soft, 0.2, 1e-5))
    alpha_soft, stay = np.asarray(soft_dual(K_soft, y_soft, 0.2)), place < 1
    print(f"{stay.sum()} of 80 examples stay, and w moves by {np.linalg.norm(w_all - w_few):.0e}.")

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4.4))
    for value, name, colour in zip(
        (-1, 0, 1), ("short", "on the edge", "beyond"), ("C3", "k", "C2")
    ):
        here = place == value
        left.scatter((X_soft @ w_all * y_soft)[here], alpha_soft[here], 22, colour, label=name)
    left.set(title="Multipliers against margins, C = 0.2", xlabel="margin", ylabel="α")
    left.legend()
    title = f"Refitted to {stay.sum()} examples"
    draw_street(right, lambda Z: Z @ w_few, X_soft[stay], y_soft[stay], alpha_soft[stay], title)
    legend_below(right)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: soft_reading
# manual: true
# points: 2
# rubric:
#   - {id: price, points: 1, text: 'A larger C makes slack dearer, so w lengthens and the street narrows; fewer examples are on or short of its edges, and only those can be support vectors.'}
#   - {id: mean, points: 1, text: 'With a mean the price per example is C/n, which rises when examples are deleted, so w generally moves; C must be scaled by the fraction kept.'}

# %% [markdown]
# ### Question 14: The price of slack
#
# **(a)** In the three panels after Exercise 11, how do the width of the street and the number of support
# vectors change as $C$ grows? Explain both.
#
# **(b)** The stochastic gradient method of Lesson 3 minimised $\tfrac12\|w\|^2 + C \cdot (\text{mean hinge loss})$.
# Suppose that you repeat Exercise 13 with an exact solver for *that* objective. Does $w$ stay where it
# was? If not, what would you change so that it does?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Both fall. A larger $C$ makes slack dearer compared with $\|w\|^2$, so the optimum accepts a
# longer $w$, which is a narrower street, in return for less slack. By Question 12 the support vectors
# are the examples short of their edge, with some of those on it, and a narrower street leaves fewer of
# these. Misclassified examples remain support vectors however large $C$ is.
#
# **(b)** In general it moves. With a mean, the price of one unit of slack is $C/n$. Keeping only $n' < n$
# examples raises it to $C/n'$, which is a different problem, and the proof in Question 12(c) needs the
# same price. Refitting with $C n'/n$ in place of $C$ restores the price and hence $w$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. A bias, and examples that matter more
#
# Suppose that the positive class is a rare fault, and missing one is costly. Give each example a known
# weight $\varphi_i > 0$. It is also time to free the boundary from the origin with a bias $b$, which is not
# penalised:
#
# $$\text{minimise } \tfrac12\|w\|^2 + C\sum_i \varphi_i \xi_i \quad \text{subject to } y_i(w \cdot x_i + b) \ge 1 - \xi_i \text{ and } \xi_i \ge 0.$$
#
# With every $\varphi_i = 1$ this is the ordinary SVM of textbooks and libraries. From here on, both
# classes are present in the data.

# %% [raw]
# # BEGIN QUESTION
# name: weighted_derivation
# manual: true
# points: 6
# syllabus:
#   WT-1: 'Write the weighted SVM as an unconstrained problem.'
#   WT-2: 'Derive, solve and certify the dual of the weighted SVM with a bias.'
#   WT-3: 'Use a kernel in the weighted SVM, and recover the bias from the multipliers.'
# rubric:
#   - {id: unconstrained, points: 1, text: 'Gives ½‖w‖² + CΣφᵢ max(0, 1 − yᵢ(w·xᵢ + b)): the weights multiply the loss and leave the margin at 1.'}
#   - {id: lagrangian, points: 1, text: 'Writes the Lagrangian with α, β ≥ 0, and φ only in the price of slack.'}
#   - {id: stationarity, points: 1, text: 'Obtains w = Σαᵢ yᵢ xᵢ, Σαᵢ yᵢ = 0 and αᵢ + βᵢ = Cφᵢ from w, b and the slacks.'}
#   - {id: dual, points: 1, text: 'Substitutes, shows that the terms in b and the slacks vanish, and eliminates β.'}
#   - {id: kernel, points: 1, text: 'Only K changes, and expanding w·ψ(z) gives the score. φ acts through the upper bounds on α, and is not used again.'}
#   - {id: bias, points: 1, text: 'Uses both complementary slackness conditions to get a margin of exactly 1, and solves for b.'}

# %% [markdown]
# ### Question 15: Where do the weights go?
#
# **(a)** Rewrite the problem as an unconstrained minimisation over $w$ and $b$.
#
# **(b)** Show that its dual is
#
# $$\text{maximise } \sum_i \alpha_i - \tfrac12 \alpha^\top Q \alpha \quad \text{subject to } \sum_i \alpha_i y_i = 0 \text{ and } 0 \le \alpha_i \le C\varphi_i.$$
#
# **(c)** With a kernel $k$, what changes in the dual? Show that a new point $z$ has the score
# $\sum_i \alpha_i y_i\, k(x_i, z) + b$. How can the weights $\varphi_i$ affect a score in which they do not appear?
#
# **(d)** Call example $i$ *free* if $0 < \alpha_i < C\varphi_i$ at the optimum. Show that any free example gives
# $b = y_i - \sum_j \alpha_j y_j K_{ij}$.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Each price $C\varphi_i$ is positive, so the best slack is again the hinge loss, and we minimise
#
# $$\tfrac12\|w\|^2 + C\sum_i \varphi_i \max\bigl(0,\ 1 - y_i(w \cdot x_i + b)\bigr).$$
#
# **(b)** With $\alpha, \beta \ge 0$, and the terms grouped by primal variable,
#
# $$\begin{aligned}
# L &= \tfrac12\|w\|^2 + C\sum_i \varphi_i\xi_i + \sum_i \alpha_i\bigl(1 - \xi_i - y_i(w \cdot x_i + b)\bigr) - \sum_i \beta_i\xi_i \\
# &= \tfrac12\|w\|^2 - w \cdot \sum_i \alpha_i y_i x_i + \sum_i \alpha_i - b\sum_i \alpha_i y_i + \sum_i (C\varphi_i - \alpha_i - \beta_i)\,\xi_i.
# \end{aligned}$$
#
# $L$ is linear in $b$ and in each $\xi_i$, so its minimum is finite only if $\sum_i \alpha_i y_i = 0$ and
# $\alpha_i + \beta_i = C\varphi_i$. Those terms then vanish. The rest is smallest at $w = \sum_i \alpha_i y_i x_i$,
# where it equals $\sum_i \alpha_i - \tfrac12\alpha^\top Q\alpha$. Eliminating $\beta_i \ge 0$ leaves $\alpha_i \le C\varphi_i$.
#
# **(c)** Only the Gram matrix changes, to $K_{ij} = k(x_i, x_j)$. Now $w = \sum_i \alpha_i y_i \psi(x_i)$, so
# $w \cdot \psi(z) + b = \sum_i \alpha_i y_i\, k(x_i, z) + b$. The weights appear only in the upper bounds, where
# they limit how much each example can contribute. They reach the score through the optimal $\alpha$ and $b$,
# which have already taken them into account.
#
# **(d)** Since $\alpha_i < C\varphi_i$, we have $\beta_i > 0$ and so $\xi_i = 0$. Since $\alpha_i > 0$, the margin
# constraint is tight: $y_i(w \cdot x_i + b) = 1$. Multiply by $y_i$, use $y_i^2 = 1$, and substitute
# $w \cdot x_i = \sum_j \alpha_j y_j K_{ij}$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: weighted_dual
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 16: Solve and certify with weights
#
# Solve the dual of Question 15, and write its certificate. The lower bound is the dual objective. The
# upper bound is the primal objective at $w(\alpha)$ and a *given* bias $b$, with their best slacks. Any $b$
# gives a valid bound; the next exercise finds the one that closes the gap.
#
# *On paper first:* take the **two points** $x_1 = 1$, $y_1 = -1$ and $x_2 = 3$, $y_2 = +1$ on a line, with
# $C = 0.5$ and $\varphi = (0.5, 4)$. Then $\alpha = (0.25, 0.25)$, and with $b = 0.5$ the bounds are $(0.375, 0.625)$.
#
# <details><summary>Hint</summary>
#
# One equality constraint is a matrix `A` with one row. The solver's `b` is its right-hand side, and has nothing to do with the bias.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def weighted_dual(K, y, C, phi):
    """Return an optimal alpha, of shape (n,). phi: (n,) positive weights."""
    # BEGIN SOLUTION
    return solve_qp(np.outer(y, y) * K, -np.ones(len(y)), lb=0, ub=C * phi, A=y, b=0)
    # END SOLUTION


def weighted_certificate(alpha, b, K, y, C, phi):
    """Return (lower, upper). alpha: (n,), feasible but perhaps not optimal. b: any number."""
    # BEGIN SOLUTION
    scores = K @ (alpha * y)
    half_square = 0.5 * (alpha * y) @ scores
    slack = np.maximum(0, 1 - y * (scores + b))
    return alpha.sum() - half_square, half_square + C * phi @ slack
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(weighted_dual, weighted_certificate, np):
    from mlcourse.checks import call

    K, y, phi = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1]), np.array([0.5, 4])
    result = call(weighted_dual, K=K, y=y, C=0.5, phi=phi)
    result.equals([0.25, 0.25], "Does your result meet every constraint of the dual?", atol=1e-3)
    result.keeps_inputs()
    result = call(weighted_certificate, alpha=np.full(2, 0.25), b=0.5, K=K, y=y, C=0.5, phi=phi)
    result.equals((0.375, 0.625), "By hand, w is 0.5. Find each slack, then its price.")


# %%
# HIDDEN
def test_certified_with_active_bounds(weighted_dual, np):
    from mlcourse.checks import call, seeded

    rng = seeded(417)
    y, C, phi = np.repeat([1, -1], [4, 9]), 1.6, rng.uniform(0.3, 3, 13)
    X = rng.normal(size=(13, 3)) + y[:, None] + 2
    X[0], X[4], X[5], phi[[0, 4]] = X[6], X[1], -4, (2.5, 0.2)
    K = X @ X.T
    result = call(weighted_dual, K=K, y=y, C=C, phi=phi)
    alpha = result.array(13)
    violation = max(-alpha.min(), (alpha - C * phi).max(), abs(alpha @ y))
    result.require(violation < 1e-5, "feasible multipliers", "Check the constraints.")
    # The primal is piecewise linear in b, so the best b is at a kink.
    kinks = y - K @ (alpha * y)
    lower, upper = min(reference.weighted_certificate(alpha, b, K, y, C, phi) for b in kinks)
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the bounds and Q.")


# %%
# HIDDEN
def test_bounds_for_any_bias(weighted_certificate, np):
    from mlcourse.checks import call, seeded

    rng = seeded(418)
    X, y, phi = rng.normal(size=(6, 3)), np.array([1, 1, -1, -1, -1, -1]), rng.uniform(1.2, 3, 6)
    alpha = rng.uniform(0.1, 0.35) * np.array([2.0, 2, 1, 3, 0, 0])
    X[4], X[5] = 30 * X[0], -20 * X[0]
    for b in (0.8, -2.1):
        result = call(weighted_certificate, alpha=alpha, b=b, K=X @ X.T, y=y, C=0.9, phi=phi)
        result.equals(reference.weighted_certificate(alpha, b, X @ X.T, y, 0.9, phi), "Vary b.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: weighted_bias
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 17: Recover the bias
#
# The dual lost $b$, and the KKT conditions bring it back. To allow for the solver's rounding, count
# $\alpha_i$ as $0$ if it is below $10^{-6}\, C\varphi_i$, as $C\varphi_i$ if it is above $(1 - 10^{-6})\, C\varphi_i$,
# and as free otherwise.
#
# - If some example is free, use Question 15(d). Averaging over the free examples reduces rounding error.
# - There may be none. Then, as in Question 12, each example with $\alpha_i = 0$ must have a margin of at
#   least $1$, and each with $\alpha_i = C\varphi_i$ a margin of at most $1$. These inequalities confine $b$ to an
#   interval. Take its midpoint. (Every $b$ in it is optimal, and the tests accept them all.)
#
# *On paper first:* the case of Exercise 16 has one free example and $b = -0.5$. With $\varphi = (0.5, 0.5)$
# instead, $\alpha$ is the same, nothing is free, and the interval is $[-1.5, -0.5]$.
#
# <details><summary>Hint</summary>
#
# For each example, find the $b$ that would put it exactly on its edge. Whether that is a floor or a ceiling for $b$ depends on two things.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def weighted_bias(alpha, K, y, C, phi):
    """Return an optimal bias, as a number. alpha: (n,), optimal up to the solver's rounding."""
    # BEGIN SOLUTION
    on_edge = y - K @ (alpha * y)
    share = alpha / (C * phi)
    at_zero, at_top = share < 1e-6, share > 1 - 1e-6
    free = ~at_zero & ~at_top
    if free.any():
        return on_edge[free].mean()
    is_floor = np.where(y > 0, at_zero, at_top)
    return (on_edge[is_floor].max() + on_edge[~is_floor].min()) / 2
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_cases(weighted_bias, np):
    from mlcourse.checks import call

    alpha, K, y = np.full(2, 0.25), np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(weighted_bias, alpha=alpha, K=K, y=y, C=0.5, phi=np.array([0.5, 4]))
    result.equals(-0.5, "Which example is free? Compare each multiplier with its own bound.")
    result = call(weighted_bias, alpha=alpha, K=K, y=y, C=0.5, phi=np.array([0.5, 0.5]))
    result.require(
        abs(result.number() + 1) <= 0.5 + 1e-7,
        "a bias between -1.5 and -0.5",
        "Nothing is free here. Write down the inequality that each example puts on b.",
    )


# %%
# HIDDEN
def test_free_examples_fix_the_bias(weighted_bias, np):
    from mlcourse.checks import call, seeded

    rng = seeded(419)
    y, phi = np.array([1, -1, 1, -1, -1, 1, -1]), np.array([0.5, 1, 2, 0.3, 4, 5, 2])
    share = np.array([1 - 1e-9, 1e-9, 1e-9, 1 - 1e-9, 0.55, 0.4, 0])
    for C, b in ((2.5, rng.uniform(1, 2)), (1e-7, -rng.uniform(1, 2))):
        # Build a Gram matrix for which these multipliers and this bias meet the KKT conditions.
        alpha, margins = C * phi * share, np.array([0.2, 1.7, 2.9, 0.6, 1, 1, 1.2])
        scores = y * margins - b
        K = np.outer(scores, scores) / (scores @ (alpha * y))
        result = call(weighted_bias, alpha=alpha, K=K, y=y, C=C, phi=phi)
        result.equals(b, "Use only the free examples.", atol=1e-5)


# %%
# HIDDEN
def test_primal_is_optimal_when_nothing_is_free(weighted_bias, np):
    from mlcourse.checks import call, seeded

    rng = seeded(420)
    y, C = np.array([1, 1, -1, -1, -1, 1, -1, -1]), 0.7
    phi = np.array([2.5, 0.5, 1.4, 0.4, 1.2, 2, 1, 3])
    alpha = C * phi * np.repeat([1 - 1e-9, 1e-9], [5, 3])
    # The interval's ends come first from examples at their bounds, then from examples at zero.
    for margins in (
        [0.2, 0.95, 0.9, 0.1, -0.5, 1.6, 2, 5],
        [0.6, 0.1, 0.3, 0.2, -0.9, 1.1, 1.05, 3],
    ):
        for labels in (y, -y):
            scores = labels * margins - rng.uniform(2, 3) * labels[0]
            K = np.outer(scores, scores) / (scores @ (alpha * labels))
            result = call(weighted_bias, alpha=alpha, K=K, y=labels, C=C, phi=phi)
            lower, upper = reference.weighted_certificate(alpha, result.number(), K, labels, C, phi)
            result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the interval.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now 12 faults hide among 108 sound examples. We fit without weights, then with each fault weighted 9
# so that the classes weigh the same, then with an RBF kernel too. The cell measures each model on
# fresh data, and compares your scores with those of scikit-learn's `SVC`.

# %%
faults = {"centre": (3, 2), "offset": (0.8, 0.6), "spread": 0.9}
X_rare, y_rare = two_clouds(2, 108, 12, **faults)
X_fresh, y_fresh = two_clouds(20, 2000, 2000, **faults)


def draw_weighted(weight, k=linear_kernel, ax=None):
    """Fit with C = 1 and this weight on the faults, draw the result, and return what it measures."""
    K, phi = k(X_rare, X_rare), np.where(y_rare > 0, float(weight), 1.0)
    a = np.asarray(weighted_dual(K, y_rare, 1.0, phi))
    b = weighted_bias(a, K, y_rare, 1.0, phi)

    def score(Z):
        return np.asarray(kernel_scores(a, X_rare, y_rare, Z, k)) + b

    fresh = score(X_fresh)
    caught, alarms = np.mean(fresh[y_fresh > 0] >= 0), np.mean(fresh[y_fresh < 0] >= 0)
    library = SVC(kernel=k, tol=1e-8).fit(X_rare, y_rare, sample_weight=phi)
    name = f"{'RBF' if k is rbf_kernel else 'Linear'}, weight {weight:.3g}"
    title = f"{name}\n{caught:.0%} of faults caught, {alarms:.0%} false alarms"
    panel = ax or plt.subplots(figsize=(7.5, 4.8))[1]
    draw_street(panel, score, X_rare, y_rare, a, title)
    if ax is None:
        legend_below(panel)
    gap = receipt(name, weighted_certificate(a, b, K, y_rare, 1.0, phi))
    distance = np.abs(fresh - library.decision_function(X_fresh)).max()
    print(f"{'':<25}scores differ from those of SVC by at most {distance:.0e}")
    return {"caught": caught, "alarms": alarms, "gap": gap, "distance": distance}


# %%
if grader.ready("kernel_scores", "weighted_dual", "weighted_bias"):
    fig, axes = plt.subplots(1, 3, figsize=(12, 4.6))
    settings = zip((1, 9, 9), (linear_kernel, linear_kernel, rbf_kernel), axes)
    weighted_fits = [draw_weighted(*setting) for setting in settings]
    legend_below(axes[0])
    plt.show()
    plots.slider(draw_weighted, "weight", [0.5, 1, 2, 3, 5, 9, 15, 30, 100], start=3)

# %% [markdown]
# Question 21 will ask about this figure. First, one more way to charge for slack.
#
# ## 5. Squared slack
#
# Hinge loss has a kink. Squaring the slacks removes it, and we shall see at what cost:
#
# $$\text{minimise } \tfrac12\|w\|^2 + \frac C2 \sum_i \xi_i^2 \quad \text{subject to } y_i(w \cdot x_i + b) \ge 1 - \xi_i.$$

# %% [raw]
# # BEGIN QUESTION
# name: squared_derivation
# manual: true
# points: 6
# syllabus:
#   SQ-1: 'Show that squared slacks need no sign constraint.'
#   SQ-2: 'Write the Lagrangian of the squared-slack SVM.'
#   SQ-3: 'Find its stationarity conditions, and say what each one determines.'
#   SQ-4: 'Derive, solve and certify the squared-slack dual, and recover its bias.'
# rubric:
#   - {id: sign, points: 1, text: 'Replacing a negative slack by 0 keeps feasibility and strictly lowers the objective (its absolute value would lower nothing).'}
#   - {id: lagrangian, points: 1, text: 'The Lagrangian is ½‖w‖² + (C/2)Σξᵢ² − Σαᵢ(yᵢ(w·xᵢ + b) − 1 + ξᵢ), with α ≥ 0.'}
#   - {id: stationarity, points: 1, text: 'Obtains w = Σαᵢ yᵢ xᵢ, Σαᵢ yᵢ = 0 and ξᵢ = αᵢ/C, and says that the condition from b constrains α and does not give b.'}
#   - {id: dual, points: 1, text: 'Combines the two slack terms into −Σαᵢ²/(2C) and absorbs that into Q + I/C.'}
#   - {id: no_ceiling, points: 1, text: 'Explains that L is strictly convex in the slacks and there is no β, so nothing bounds α above.'}
#   - {id: bias, points: 1, text: 'Uses complementary slackness and ξᵢ = αᵢ/C to find the margin of a support vector.'}

# %% [markdown]
# ### Question 18: A dual with no ceiling
#
# **(a)** We left out $\xi_i \ge 0$. Show that adding it would change neither the solution nor the optimal value.
#
# **(b)** Write the Lagrangian, and find the stationarity conditions for $w$, $b$ and $\xi$. Does the
# condition for $b$ tell you $b$?
#
# **(c)** Show that the dual is
#
# $$\text{maximise } \sum_i \alpha_i - \tfrac12 \alpha^\top \Bigl(Q + \frac1C I\Bigr) \alpha \quad \text{subject to } \sum_i \alpha_i y_i = 0 \text{ and } \alpha \ge 0.$$
#
# Why has the upper bound on $\alpha_i$ gone?
#
# **(d)** Show that at the optimum every example with $\alpha_i > 0$ has $y_i(w \cdot x_i + b) = 1 - \alpha_i/C$.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Suppose that a feasible point has $\xi_i < 0$. Raising $\xi_i$ to $0$ only loosens its constraint,
# and lowers the objective by $\tfrac C2 \xi_i^2 > 0$. So no optimum has a negative slack, and the extra
# constraint would remove only points that are not optimal.
#
# **(b)** With $\alpha \ge 0$,
#
# $$L = \tfrac12\|w\|^2 + \frac C2\sum_i \xi_i^2 - \sum_i \alpha_i\bigl(y_i(w \cdot x_i + b) - 1 + \xi_i\bigr).$$
#
# Its derivatives in $w$, $b$ and $\xi_i$ vanish when $w = \sum_i \alpha_i y_i x_i$, $\sum_i \alpha_i y_i = 0$ and
# $\xi_i = \alpha_i/C$. The second equation does not contain $b$. It is a constraint on $\alpha$, without which
# the minimum over $b$ is $-\infty$.
#
# **(c)** The term in $b$ vanishes, and those in $w$ give $-\tfrac12\alpha^\top Q\alpha$ as before. The slack terms give
#
# $$\frac C2\sum_i \frac{\alpha_i^2}{C^2} - \sum_i \frac{\alpha_i^2}{C} = -\frac1{2C}\,\alpha^\top\alpha.$$
#
# Adding $\sum_i \alpha_i$ yields the stated objective. The old upper bound arose because $L$ was linear in
# $\xi_i$, which forced $\alpha_i + \beta_i = C$. Now there is no $\beta_i$, and $L$ is strictly convex in $\xi_i$,
# with a finite minimum however large $\alpha_i$ is.
#
# **(d)** If $\alpha_i > 0$, complementary slackness makes the constraint tight, so
# $y_i(w \cdot x_i + b) = 1 - \xi_i = 1 - \alpha_i/C$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: squared_pieces
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 19: Repair the slacks
#
# Make Question 18(a) concrete. `repair_slack` receives feasible slacks and returns new ones with no
# negative entry. It does not see $w$ or $b$, so to be sure of staying feasible it must not lower any
# entry. If some entry was negative, $\sum_i \xi_i^2$ must fall strictly; it must never rise. Then code
# your Lagrangian, for any arguments.
#
# *On paper first:* repair $\xi = (1, -2)$. Then, on the two points, check that $w = 0.5$, $b = -1$, the
# unrepaired $\xi$, $\alpha = (3, 1)$ and $C = 3$ give $L = 8.625$.
#
# <details><summary>Hint</summary>
#
# Treat each slack by itself: among the values that it may take, which costs least?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def repair_slack(xi):
    """Return the repaired (n,) slacks, leaving xi unchanged."""
    # BEGIN SOLUTION
    return np.maximum(xi, 0)
    # END SOLUTION


def squared_lagrangian(w, b, xi, alpha, X, y, C):
    """Return the Lagrangian as a number. w: (d,). b: a number. xi, alpha, y: (n,). X: (n, d)."""
    # BEGIN SOLUTION
    return 0.5 * w @ w + C / 2 * xi @ xi - alpha @ (y * (X @ w + b) - 1 + xi)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(repair_slack, squared_lagrangian, np):
    from mlcourse.checks import call

    xi = np.array([1.0, -2])
    result = call(repair_slack, xi=xi)
    new = result.array(2)
    result.keeps_inputs()
    result.require(
        new[0] >= 1 and new[1] >= 0 and new @ new < 5,
        "no entry negative or lowered, and a sum of squares below 5",
        "Check the three requirements one at a time.",
    )
    w, alpha, X, y = np.array([0.5]), np.array([3.0, 1]), np.array([[1.0], [3]]), np.array([-1, 1])
    result = call(squared_lagrangian, w=w, b=-1.0, xi=xi, alpha=alpha, X=X, y=y, C=3.0)
    result.equals(8.625, "Both margins are 0.5. Print the objective and the rest separately.")


# %%
# HIDDEN
def test_repair_stays_feasible_and_costs_less(repair_slack, np):
    from mlcourse.checks import call, seeded

    sizes = seeded(421).uniform(0.1, 2, 5)
    for xi in (sizes * [1, -1, 0, -1, 1], sizes * [1, 1, -1e-3, 1, 1], sizes):
        result = call(repair_slack, xi=xi)
        new = result.array(5)
        result.require((new >= np.maximum(xi, 0)).all(), "feasible slacks", "Lower no entry.")
        change = np.sum(new**2 - xi**2)
        result.require(
            change < 0 if xi.min() < 0 else change == 0, "a lower cost", "Compare costs."
        )


# %%
# HIDDEN
def test_lagrangian_values(squared_lagrangian, np):
    from mlcourse.checks import call, seeded

    rng = seeded(422)
    w, X, y = rng.normal(size=3), rng.normal(size=(5, 3)), np.array([1, -1, -1, -1, 1])
    xi, alpha = rng.uniform(0.2, 2, 5) * [1, -1, 1, 1, -1], rng.uniform(0.1, 2, 5)
    result = call(squared_lagrangian, w=w, b=0.8, xi=xi, alpha=alpha, X=X, y=y, C=0.6)
    result.equals(reference.squared_lagrangian(w, 0.8, xi, alpha, X, y, 0.6), "Check every term.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The primal is a quadratic program too, in $(w, b, \xi)$. The next cell solves it directly, with and
# without $\xi \ge 0$, on two clouds in which one example carries the wrong label. It then makes every
# constraint tight, which is feasible but wasteful, and lets you repair the slacks.

# %%
X_odd, y_odd = two_clouds(7, 20, 20, centre=(3, 3), offset=(1.2, 0.5), spread=0.5)
X_odd, y_odd = np.vstack([X_odd, [0.4, 2.8]]), np.append(y_odd, 1)
K_odd, C_odd = X_odd @ X_odd.T, 2.0

if grader.ready("squared_pieces"):
    P_primal = np.diag(np.r_[1, 1, 0, np.full(41, C_odd)])
    rows = {"G": -np.column_stack([y_odd[:, None] * X_odd, y_odd, np.eye(41)]), "h": -np.ones(41)}
    primal_values = []
    for name, floor in (("with", 0), ("without", -np.inf)):
        z = solve_qp(
            P_primal, np.zeros(44), lb=np.r_[np.full(3, -np.inf), np.full(41, floor)], **rows
        )
        primal_values.append(z @ P_primal @ z / 2)
        print(f"Optimal value {name} the sign constraint: {primal_values[-1]:.7f}")

    margin_odd = y_odd * (X_odd @ z[:2] + z[2])
    fig, ax = plt.subplots()
    for name, slack, style in (
        ("tight", 1 - margin_odd, "o"),
        ("repaired", repair_slack(1 - margin_odd), "x"),
    ):
        cost = squared_lagrangian(z[:2], z[2], np.asarray(slack), np.zeros(41), X_odd, y_odd, C_odd)
        ax.plot(
            margin_odd, slack, style, fillstyle="none", label=f"{name}: L at α = 0 is {cost:.3f}"
        )
    ax.set(title="Slacks at the optimal w and b", xlabel="margin", ylabel="slack ξ")
    ax.legend()
    plt.show()

# %% [markdown]
# *Pause and look.* Which examples did the tight slacks charge needlessly, and where do they lie in
# relation to the street? How does the cost after your repair compare with the printed optimum?

# %% [raw]
# # BEGIN QUESTION
# name: squared_dual
# points: [1, 1, 1, 1]

# %% [markdown]
# ### Exercise 20: Solve and certify with squared slack
#
# Solve the dual of Question 18, and recover $b$ from part (d). Remember that a multiplier of $10^{-11}$ is
# really $0$. For the certificate, the lower bound is this dual's objective. The upper bound is this
# primal's objective at $w(\alpha)$ and the given $b$, with the best slacks for that pair.
#
# *On paper first:* the two points with $C = 0.5$ give $\alpha = (0.25, 0.25)$ and $b = -1$. With $b = 0.5$ instead,
# the bounds are $(0.25, 1.125)$.
#
# <details><summary>Hint</summary>
#
# Which multiplier is the least likely to be a rounded zero? In the certificate, $\alpha$ may be far from optimal, so relations that hold only at the optimum are of no use.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def squared_dual(K, y, C):
    """Return (alpha, b): the (n,) optimal multipliers and the optimal bias."""
    # BEGIN SOLUTION
    P = np.outer(y, y) * K + np.eye(len(y)) / C
    alpha = solve_qp(P, -np.ones(len(y)), lb=0, A=y, b=0)
    i = np.argmax(alpha)
    return alpha, y[i] * (1 - alpha[i] / C) - K[i] @ (alpha * y)
    # END SOLUTION


def squared_certificate(alpha, b, K, y, C):
    """Return (lower, upper). alpha: (n,), feasible but perhaps not optimal. b: any number."""
    # BEGIN SOLUTION
    scores = K @ (alpha * y)
    half_square = 0.5 * (alpha * y) @ scores
    slack = np.maximum(0, 1 - y * (scores + b))
    lower = alpha.sum() - half_square - alpha @ alpha / (2 * C)
    return lower, half_square + C / 2 * slack @ slack
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(squared_dual, squared_certificate, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(squared_dual, K=K, y=y, C=0.5)
    alpha, b = result.parts(2)
    alpha.equals([0.25, 0.25], "Print the matrix that you give the solver.", atol=1e-3)
    b.equals(-1, "What margin does a support vector have in this problem?", atol=1e-3)
    result.keeps_inputs()
    result = call(squared_certificate, alpha=np.full(2, 0.25), b=0.5, K=K, y=y, C=0.5)
    result.equals((0.25, 1.125), "By hand, w is 0.5. Both objectives differ from Exercise 16.")


# %%
# HIDDEN
def test_multipliers_are_optimal_when_one_exceeds_c(squared_dual, np):
    from mlcourse.checks import call, seeded

    y, C = np.repeat([1, -1], [5, 9]), 0.4
    X = 0.3 * seeded(423).normal(size=(14, 3)) + y[:, None] + 2
    X[0], X[5] = X[6] - 0.2, -8
    K = X @ X.T
    result = call(squared_dual, K=K, y=y, C=C).parts(2)[0]
    alpha = result.array(14)
    result.require(max(-alpha.min(), abs(alpha @ y)) < 1e-5, "feasibility", "Check constraints.")
    b = (y * (1 - alpha / C) - K @ (alpha * y))[alpha.argmax()]
    lower, upper = reference.squared_certificate(alpha, b, K, y, C)
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the bounds and the matrix.")


# %%
# HIDDEN
def test_bias_closes_the_gap(squared_dual, np):
    from mlcourse.checks import call, seeded

    y, C = np.repeat([-1, 1], [4, 8]), 3.0
    X = 0.3 * seeded(424).normal(size=(12, 2)) + y[:, None] - 3
    X[0], X[1], X[11] = -15, X[5] + 0.2, 6
    result = call(squared_dual, K=X @ X.T, y=y, C=C)
    alpha, b = result.parts(2)
    alpha = alpha.array(12)
    lower, upper = reference.squared_certificate(alpha, b.number(), X @ X.T, y, C)
    result.require(max(-alpha.min(), abs(alpha @ y)) < 1e-5, "feasibility", "Check constraints.")
    result.require(lower > (1 - 1e-4) * upper, "no duality gap", "Check the bias.")


# %%
# HIDDEN
def test_bounds_away_from_the_optimum(squared_certificate, np):
    from mlcourse.checks import call, seeded

    rng = seeded(425)
    X, y = rng.normal(size=(6, 3)), np.array([1, 1, -1, -1, -1, -1])
    alpha = rng.uniform(0.3, 0.9) * np.array([3.0, 2, 1, 4, 0, 0])
    X[4], X[5] = 30 * X[0], -20 * X[0]
    result = call(squared_certificate, alpha=alpha, b=-0.7, K=X @ X.T, y=y, C=1.3)
    result.equals(reference.squared_certificate(alpha, -0.7, X @ X.T, y, 1.3), "Vary alpha and b.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Both SVMs now meet the clouds with the wrong label. The dotted line is the boundary that each would
# have drawn without that example.

# %%
if grader.ready("hard_lagrangian", "weighted_dual", "weighted_bias", "squared_dual"):

    def summed_dual(K, y, C):
        a = np.asarray(weighted_dual(K, y, C, np.ones(len(y))))
        return a, weighted_bias(a, K, y, C, np.ones(len(y)))

    alpha_hinge, b_hinge = summed_dual(K_odd, y_odd, C_odd)
    alpha_squared, b_squared = map(np.asarray, squared_dual(K_odd, y_odd, C_odd))
    bounds_hinge = weighted_certificate(alpha_hinge, b_hinge, K_odd, y_odd, C_odd, np.ones(41))
    bounds_squared = squared_certificate(alpha_squared, float(b_squared), K_odd, y_odd, C_odd)
    gaps_odd = receipt("summed slack", bounds_hinge), receipt("squared slack", bounds_squared)

    fig, axes = plt.subplots(1, 3, figsize=(12, 4.2))
    turns = []
    for ax, name, dual, a, b, style, colour in (
        (axes[0], "Summed", summed_dual, alpha_hinge, b_hinge, "o", plots.GREEN),
        (axes[1], "Squared", squared_dual, alpha_squared, b_squared, "x", plots.PURPLE),
    ):
        a_clean, b_clean = map(np.asarray, dual(K_odd[:40, :40], y_odd[:40], C_odd))
        w_clean = np.asarray(primal_weights(a_clean, X_odd[:40], y_odd[:40]))
        w = np.asarray(primal_weights(a, X_odd, y_odd))
        turns.append(abs(np.angle(complex(*w) / complex(*w_clean), deg=True)))
        title = f"{name} slack\n{is_support(a).sum()} support vectors, turned {turns[-1]:.0f}°"
        draw_street(ax, lambda Z, w=w, b=b: Z @ w + b, X_odd, y_odd, a, title)
        ax.autoscale(False)
        foot = -b_clean * w_clean / (w_clean @ w_clean)
        along = foot + w_clean[::-1] * [1, -1]
        ax.axline(foot, along, color="black", linestyle=":", label="without the wrong label")
        axes[2].plot((X_odd @ w + b) * y_odd, a, style, color=colour, label=f"{name.lower()} slack")
    axes[2].axhline(C_odd, color=plots.GREY, linestyle=":", label=f"C = {C_odd:g}")
    axes[2].set(title="Multipliers against margins", xlabel="margin", ylabel="α")
    axes[2].legend()
    legend_below(axes[0])
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: influence
# manual: true
# points: 3
# rubric:
#   - {id: weights, points: 1, text: 'The weight raises the ceiling on the multipliers of the faults, so the boundary moves into the common class: more faults are caught, at the cost of more false alarms.'}
#   - {id: shapes, points: 1, text: 'Summed slack gives a step, capped at C. Squared slack gives the ramp C·max(0, 1 − margin), which exceeds C exactly for negative margins.'}
#   - {id: robust, points: 1, text: 'Prefers summed slack under label noise because one multiplier is bounded, and points to the effect of the mislabelled example in the figure.'}

# %% [markdown]
# ### Question 21: How hard may one example push?
#
# Think of $\alpha_i$ as the force with which example $i$ pushes on the street.
#
# **(a)** In the figure after Exercise 17, what does a weight of 9 buy, and what does it cost? Explain the
# change by means of the dual's constraints.
#
# **(b)** Explain the two shapes in the right-hand panel above. Which examples have $\alpha_i > C$?
#
# **(c)** Which of the two SVMs would you choose if some labels may be wrong? Use the figure as evidence.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The share of faults caught rises sharply, and so does the share of false alarms. The constraint
# $\sum_i \alpha_i y_i = 0$ makes the two classes push equally hard in total. Without weights the 12 faults can
# push with at most $12C$, which a few of the many sound examples can match, so the boundary sits well into
# the faults' cloud. The weight lifts each fault's ceiling to $9C$, and the boundary moves into the sound
# class until enough examples there push back.
#
# **(b)** With summed slack, $\alpha_i$ is $C$ for margins below $1$, zero above $1$, and anything between at
# exactly $1$: a step. With squared slack, $\alpha_i = C\xi_i = C\max(0, 1 - \text{margin})$: a ramp with no
# ceiling. It exceeds $C$ exactly when the margin is negative, as it is for the mislabelled example.
#
# **(c)** Summed slack. There the mislabelled example pushes with $C$, no harder than one that is barely
# inside the street. With squared slack it pushes harder the more wrong it is, here with more than twice
# $C$. It turns the boundary by over 30°, against under 10° for summed slack, and many more examples become
# support vectors to balance it. Neither SVM is immune: the push moves $w$ by $\alpha_i y_i x_i$, so even a
# capped multiplier matters for an example that lies far enough away.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 6. How long can $w$ be?
#
# A zero gap is more than a check on a solver. It is an equation, and we can learn from it. Return to the
# ordinary SVM: Section 4 with every $\varphi_i = 1$, on $n$ examples. Stars mark optimal values.

# %% [raw]
# # BEGIN QUESTION
# name: norm_bound
# manual: true
# points: 4
# syllabus:
#   NB-1: 'Turn strong duality into an identity for the length of the optimal weights.'
#   NB-2: 'Bound that length in terms of C and n, and construct data that reach the bound.'
# rubric:
#   - {id: duality, points: 1, text: 'Equates the primal and dual optimal values, and recognises αᵀQα as ‖w‖².'}
#   - {id: identity, points: 1, text: 'The two half norms add rather than cancel; the bias enters only through the slacks.'}
#   - {id: bound, points: 1, text: 'Uses αᵢ ≤ C and ξᵢ ≥ 0, then takes the square root.'}
#   - {id: compare, points: 1, text: 'Comparing with w = 0, b = 0 gives only √(2Cn), which is weaker by a factor of √2.'}

# %% [markdown]
# ### Question 22: A bound that ignores the data
#
# **(a)** Show that $\|w^*\|^2 = \sum_i \alpha_i^* - C\sum_i \xi_i^*$. Where has $b^*$ gone?
#
# **(b)** Show that $\|w^*\| \le \sqrt{Cn}$.
#
# **(c)** A quicker argument uses no duality: the optimum is at least as good as $w = 0$, $b = 0$. What bound
# does that give?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Since $w^* = \sum_i \alpha_i^* y_i x_i$, we have $\alpha^{*\top} Q \alpha^* = \|w^*\|^2$. Strong duality then reads
#
# $$\tfrac12\|w^*\|^2 + C\sum_i \xi_i^* = \sum_i \alpha_i^* - \tfrac12\|w^*\|^2.$$
#
# The two half norms have opposite signs, so on moving one across they add, which gives the identity. The
# bias is in neither objective. It enters only through $\xi_i^* = \max(0, 1 - y_i(w^* \cdot x_i + b^*))$.
#
# **(b)** Each $\alpha_i^* \le C$ and each $\xi_i^* \ge 0$, so $\|w^*\|^2 \le Cn$. Take square roots.
#
# **(c)** At $w = 0$, $b = 0$ the best slacks are all $1$ and the objective is $Cn$. Hence
# $\tfrac12\|w^*\|^2 \le Cn$, or $\|w^*\| \le \sqrt{2Cn}$. Duality improves this by a factor of $\sqrt2$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: norm_experiment
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 23: Can the bound be reached?
#
# First measure. `solve(K, y, C)` returns the optimal $\alpha$ of the ordinary SVM. For each $C$ in `Cs`, in
# order, record $\|w^*\|$ and the bound of Question 22(b).
#
# Then design. For a given even $n$ and a given $C$, build a data set, in as many dimensions as you like,
# for which $\|w^*\|$ *equals* the bound. The public test checks only its form. The figure shows whether
# you succeeded.
#
# *On paper first:* the two points with $C = 2$ have $\alpha = (0.5, 0.5)$, so $\|w^*\| = 1$ and the bound is $2$.
#
# <details><summary>Hint</summary>
#
# Your proof of the bound used two families of inequalities. If all are equalities, what are the multipliers and the margins? One dimension is enough.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def norm_path(solve, K, y, Cs):
    """Return (norms, bounds), each of shape (len(Cs),). Cs: a one-dimensional array."""
    # BEGIN SOLUTION
    signed = [solve(K, y, C) * y for C in Cs]
    return np.sqrt([v @ K @ v for v in signed]), np.sqrt(Cs * len(y))
    # END SOLUTION


def tight_instance(n, C):
    """Return (X, y), of shapes (n, d) and (n,), with labels -1 and +1. n is even."""
    # BEGIN SOLUTION
    y = np.repeat([-1, 1], n // 2)
    return y[:, None] / np.sqrt(C * n), y
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(norm_path, tight_instance, np):
    from mlcourse.checks import call

    def toy_solve(K, y, C):
        return np.full(2, min(C, 0.5))

    K, y = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(norm_path, solve=toy_solve, K=K, y=y, Cs=np.array([2, 0.125]))
    result.equals(([1, 0.25], [2, 0.5]), "Return lengths, not squared lengths: norms, then bounds.")
    points, labels = call(tight_instance, n=4, C=2.0).parts(2)
    points.array(4, None)
    labels.require(set(labels.array(4)) == {-1, 1}, "labels -1 and +1", "Include both classes.")


# %%
# HIDDEN
def test_norms_and_bounds_along_a_path(norm_path, np):
    from mlcourse.checks import call, seeded

    X, y = seeded(426).normal(size=(5, 3)), np.array([1, -1, -1, 1, -1])

    def solve(K, y, C):
        return min(C, 2) * np.array([1, 0.5, 0.25, 0.5, 0.75])

    Cs = np.array([0.3, 7, 1.5])
    result = call(norm_path, solve=solve, K=X @ X.T, y=y, Cs=Cs)
    result.equals(reference.norm_path(solve, X @ X.T, y, Cs), "Try other data.")


# %%
# HIDDEN
def test_instance_reaches_the_bound(tight_instance, np):
    from mlcourse.checks import call

    for n, C in ((2, 0.3), (6, 5.0), (12, 0.04)):
        result = call(tight_instance, n=n, C=C)
        points, labels = result.parts(2)
        X, y = points.array(n, None), labels.array(n)
        result.require(
            (abs(y) == 1).all() and y.sum() == 0, "a tight instance", "Check the labels."
        )
        # Equality holds exactly when every multiplier is C and one bias makes every margin 1.
        on_edge = y - X @ reference.primal_weights(np.full(n, C), X, y)
        result.require(np.ptp(on_edge) < 1e-4, "a tight instance", "Check the scale.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("hard_lagrangian", "weighted_dual", "weighted_bias", "norm_experiment"):

    def solve_ordinary(K, y, C):
        return np.asarray(weighted_dual(K, y, C, np.ones(len(y))))

    Cs = np.logspace(-4, 2, 25)
    X_tight, y_tight = map(np.asarray, tight_instance(40, 0.1))
    problems = {
        "the separable clouds of Section 2": (K_hard, y_hard),
        "half of the overlapping clouds of Section 3": (K_soft[::2, ::2], y_soft[::2]),
        "your instance for C = 0.1": (X_tight @ X_tight.T, y_tight),
    }
    paths = {name: norm_path(solve_ordinary, K, y, Cs) for name, (K, y) in problems.items()}

    fig, ax = plt.subplots(figsize=(7, 4.2))
    for name, path in paths.items():
        ax.loglog(Cs, path[0], ".-", label=name)
    ax.loglog(Cs, path[1], "k--", label="the bound")
    ax.set(title="The length of the optimal w, with n = 40", xlabel="C", ylabel="‖w*‖")
    ax.legend()
    plt.show()

    # Both sides of Question 22(a), for the overlapping clouds at C = 1.
    a = solve_ordinary(K_soft, y_soft, 1.0)
    w = np.asarray(primal_weights(a, X_soft, y_soft))
    margin = (X_soft @ w + weighted_bias(a, K_soft, y_soft, 1.0, np.ones(80))) * y_soft
    identity_sides = w @ w, a.sum() - np.sum(1 - margin[margin < 1])
    print("The two sides of the identity: {:.6f} and {:.6f}".format(*identity_sides))

# %% [markdown]
# *Pause and look.* Your instance should touch the dashed line at $C = 0.1$ and nowhere else. Why do all
# three curves have slope 1 on the left? Why must the curve for the separable clouds become flat on the right?
#
# ## 7. A solver of your own
#
# Clarabel needs all of $Q$, and factorises a matrix of that size at every iteration. For the 9,774 images
# of Lesson 3, $Q$ alone takes 760 MB. But the dual of Section 3, the soft margin **without a bias**, is so
# simple that we can climb it one coordinate at a time:
#
# $$\text{maximise } D(\alpha) = \sum_i \alpha_i - \tfrac12\alpha^\top Q\alpha \quad \text{subject to } 0 \le \alpha_i \le C.$$
#
# A *step* maximises $D$ over one $\alpha_i$ and holds the others fixed. A *sweep* takes one step for each
# example. This is the idea behind the solver in `LinearSVC`.

# %% [raw]
# # BEGIN QUESTION
# name: coordinate_derivation
# manual: true
# points: 3
# syllabus:
#   CA-2: 'Reduce the dual to a problem in one multiplier.'
#   CA-3: 'Solve that problem in closed form, and iterate until the duality gap is small.'
# rubric:
#   - {id: parabola, points: 1, text: 'Finds (1 − rᵢ)t − ½Qᵢᵢ t² on [0, C], with rᵢ summed over j ≠ i and the two cross terms cancelling the ½.'}
#   - {id: update, points: 1, text: 'Clips the vertex (1 − rᵢ)/Qᵢᵢ by concavity, and rewrites it using yᵢ w·xᵢ = rᵢ + Qᵢᵢ αᵢ.'}
#   - {id: zero_row, points: 1, text: 'For xᵢ = 0 the objective is t plus a constant, so the best value is C.'}

# %% [markdown]
# ### Question 24: One coordinate at a time
#
# **(a)** Replace $\alpha_i$ by a variable $t$ and fix the rest. Write $D$ as $\text{constant} + p\,t + q\,t^2$, giving
# $p$ and $q$ in terms of $Q$ and the other multipliers. Over which $t$ do we maximise?
#
# **(b)** Let $w = w(\alpha)$ before the step, and let $\operatorname{clip}(t, 0, C)$ be the point of $[0, C]$
# nearest to $t$. Show that, if $x_i \ne 0$, the step is
#
# $$\alpha_i \leftarrow \operatorname{clip}\Bigl(\alpha_i + \frac{1 - y_i\, w \cdot x_i}{\|x_i\|^2},\ 0,\ C\Bigr).$$
#
# **(c)** What is the step if $x_i = 0$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Put $r_i = \sum_{j \ne i} Q_{ij}\alpha_j$. As $Q$ is symmetric, row $i$ and column $i$ each contribute
# $t\,r_i$ to $\alpha^\top Q\alpha$, and the diagonal contributes $Q_{ii}t^2$. So
#
# $$D = \text{constant} + (1 - r_i)\,t - \tfrac12 Q_{ii}\,t^2, \qquad 0 \le t \le C.$$
#
# **(b)** Here $Q_{ii} = \|x_i\|^2 > 0$, so this is a concave parabola with its vertex at $(1 - r_i)/Q_{ii}$. It
# rises up to the vertex and falls after it, so its maximum on $[0, C]$ is at the clipped vertex. Finally
# $y_i\, w \cdot x_i = (Q\alpha)_i = r_i + Q_{ii}\alpha_i$, whence
#
# $$\frac{1 - r_i}{Q_{ii}} = \alpha_i + \frac{1 - y_i\, w \cdot x_i}{\|x_i\|^2}.$$
#
# **(c)** Row $i$ of $Q$ is zero, so $D = \text{constant} + t$ and the step sets $\alpha_i = C$. It leaves $w$ unchanged.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: coordinate_step
# points: [1, 1, 2]

# %% [markdown]
# ### Exercise 25: One step
#
# `coordinate_parabola` returns your $p$ and $q$, so that we can draw the problem that a step solves.
# `coordinate_step` solves it, by Question 24(b) and (c). The step sees one example and the current
# $w = w(\alpha)$, and returns the new $\alpha_i$ with a new $w$ that again equals $w(\alpha)$. The example may be
# the zero vector.
#
# *On paper first:* on the three points, with $\alpha = (0.25, 0.125, 0.5)$, the last coordinate (`i = 2`)
# has $p = 0.25$ and $q = -2.5$. For a step, take $\alpha_i = 0.5$, $w = (1, 0.25)$, $x_i = (0, -2)$ and $y_i = -1$.
# With $C = 1$ you reach $\alpha_i = 0.625$ and $w = (1, 0.5)$; with $C = 0.55$ you reach $0.55$ and $(1, 0.35)$.
#
# <details><summary>Hint</summary>
#
# Only one term of $w(\alpha)$ changes. By how much did $\alpha_i$ really move?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def coordinate_parabola(alpha, i, Q):
    """Return the numbers (p, q) for coordinate i, counted from 0. alpha: (n,). Q: (n, n)."""
    # BEGIN SOLUTION
    others = Q[i] @ alpha - Q[i, i] * alpha[i]
    return 1 - others, -Q[i, i] / 2
    # END SOLUTION


def coordinate_step(alpha_i, w, x_i, y_i, C):
    """Return (new alpha_i, new w), leaving w unchanged. alpha_i, y_i: numbers. w, x_i: (d,)."""
    # BEGIN SOLUTION
    curvature = x_i @ x_i
    vertex = alpha_i + (1 - y_i * (w @ x_i)) / curvature if curvature > 0 else C
    new = min(max(vertex, 0), C)
    return new, w + (new - alpha_i) * y_i * x_i
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_cases(coordinate_parabola, coordinate_step, np):
    from mlcourse.checks import call

    alpha, Q = np.array([0.25, 0.125, 0.5]), np.array([[1.0, 0, 1], [0, 4, 4], [1, 4, 5]])
    result = call(coordinate_parabola, alpha=alpha, i=2, Q=Q)
    result.equals((0.25, -2.5), "Expand D by hand, with t in place of the last multiplier.")
    result.keeps_inputs()
    w, x = np.array([1, 0.25]), np.array([0.0, -2])
    for C, expected in ((1.0, (0.625, [1, 0.5])), (0.55, (0.55, [1, 0.35]))):
        result = call(coordinate_step, alpha_i=0.5, w=w, x_i=x, y_i=-1, C=C)
        result.equals(expected, "The margin is 0.5. Find the new multiplier first, and then w.")
        result.keeps_inputs()


# %%
# HIDDEN
def test_parabola_differs_from_the_dual_by_a_constant(coordinate_parabola, np):
    from mlcourse.checks import call, seeded

    rng = seeded(427)
    rows, alpha = rng.normal(size=(5, 3)), rng.uniform(0.2, 2, 5)
    for i in (0, 3):
        expected = reference.coordinate_parabola(alpha, i, rows @ rows.T)
        call(coordinate_parabola, alpha=alpha, i=i, Q=rows @ rows.T).equals(expected, "Expand D.")


# %%
# HIDDEN
def test_step_is_the_maximum_on_the_interval(coordinate_step, np):
    from mlcourse.checks import call, seeded

    rng = seeded(428)
    for vertex, y, scale in (
        (-0.9, 1, 1),
        (0.3, -1, 2),
        (1.4, 1, 0.05),
        (2.9, -1, 1),
        (None, -1, 0),
    ):
        x, w, old, C = scale * rng.uniform(0.5, 1.5, 3), rng.normal(size=3), 0.8, 1.7
        if scale:  # Shift w along x until the parabola's vertex is where this case wants it.
            w += (y * (1 - (vertex - old) * (x @ x)) - w @ x) * x / (x @ x)
        result = call(coordinate_step, alpha_i=old, w=w, x_i=x, y_i=y, C=C)
        result.equals(reference.coordinate_step(old, w, x, y, C), "Try both bounds and a zero row.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("hard_lagrangian", "coordinate_step"):
    X_few, y_few = np.array([[0.5, -0.5], [0, -2], [1, 2]]), np.array([1, -1, 1])
    rows_few, start = X_few * y_few[:, None], np.array([0.1, 0.45, 0.1])
    w = np.asarray(primal_weights(start, X_few, y_few))
    t = np.linspace(-0.3, 0.8, 111)

    fig, axes = plt.subplots(1, 3, figsize=(11, 3.5))
    for i, ax in enumerate(axes):
        p, q = coordinate_parabola(start, i, rows_few @ rows_few.T)
        after = coordinate_step(start[i], w.copy(), X_few[i], y_few[i], 0.5)[0]
        ax.axvspan(0, 0.5, color=plots.GREY, alpha=0.15, label="feasible, C = 0.5")
        ax.plot(t, np.polyval([q, p, 0], t), label="your parabola")
        ax.plot(start[i], np.polyval([q, p, 0], start[i]), "ko", fillstyle="none", label="before")
        ax.plot(after, np.polyval([q, p, 0], after), "*", markersize=12, label="after your step")
        ax.set(title=f"Coordinate i = {i}", xlabel="t", ylabel="D, less a constant")
    legend_below(ax)
    plt.show()

# %% [markdown]
# *Pause and look.* These are three possible steps from one $\alpha$. Each star should be the highest point
# of its curve within the grey band. Can a step ever lower $D$?

# %% [raw]
# # BEGIN QUESTION
# name: coordinate_ascent
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 26: Climb until certified
#
# Start from $\alpha = 0$ and $w = 0$. In each sweep apply `step`, which works like `coordinate_step`, to the
# examples $0, 1, \dots, n - 1$ in that order. After each sweep call `certify(alpha)`, which returns
# `(lower, upper)`, and record the pair. Stop as soon as
#
# $$\text{upper} - \text{lower} \le \text{tol} \cdot \text{upper},$$
#
# or after `max_sweeps` sweeps, whichever comes first. Record nothing before the first sweep.
#
# *On paper first:* on the three points with $C = 0.5$, one sweep reaches $\alpha = (0.5, 0.25, 0)$, and the
# history is the single row $(0.5, 0.5)$.
#
# <details><summary>Hint</summary>
#
# Each step must see the $w$ that the step before it returned. Make sure that your array of multipliers holds floats.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def coordinate_ascent(step, certify, X, y, C, tol, max_sweeps):
    """Return (alpha, w, history), of shapes (n,), (d,) and (number of sweeps made, 2)."""
    # BEGIN SOLUTION
    alpha, w, history = np.zeros(len(y)), np.zeros(X.shape[1]), []
    for _ in range(max_sweeps):
        for i in range(len(y)):
            alpha[i], w = step(alpha[i], w, X[i], y[i], C)
        lower, upper = certify(alpha)
        history.append((lower, upper))
        if upper - lower <= tol * upper:
            break
    return alpha, w, np.array(history)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_two_sweeps_of_a_toy_step(coordinate_ascent, np):
    from mlcourse.checks import call

    def add_a_half(alpha_i, w, x_i, y_i, C):
        return alpha_i + 0.5, np.add(w, np.multiply(x_i, y_i / 2))

    def sum_and_four(alpha):
        return float(sum(alpha)), 4.0

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    result = call(
        coordinate_ascent,
        step=add_a_half,
        certify=sum_and_four,
        X=X,
        y=y,
        C=9.0,
        tol=0.3,
        max_sweeps=5,
    )
    result.equals(
        ([1, 1, 1], [2, 4], [[1.5, 4], [3, 4]]),
        "Each toy step adds 0.5, so the relative gaps are 0.625 and then 0.25, which is small enough.",
    )


# %%
# HIDDEN
def test_iterates_until_the_sweeps_run_out(coordinate_ascent, np):
    from mlcourse.checks import call, seeded

    X, y, C = 1 + 0.2 * seeded(429).normal(size=(4, 3)), np.array([1, -1, -1, -1]), 2.6

    def certify(alpha):
        return reference.soft_certificate(np.asarray(alpha), X @ X.T, y, C)

    step = reference.coordinate_step
    result = call(
        coordinate_ascent, step=step, certify=certify, X=X, y=y, C=C, tol=1e-9, max_sweeps=3
    )
    result.equals(reference.coordinate_ascent(step, certify, X, y, C, 1e-9, 3), "Follow each step.")


# %%
# HIDDEN
def test_stops_at_the_first_small_relative_gap(coordinate_ascent, np):
    from mlcourse.checks import call, seeded

    X, y = seeded(430).normal(size=(2, 3)), np.array([-1, 1])

    def step(alpha_i, w, x_i, y_i, C):
        return alpha_i + 1, np.add(w, np.multiply(x_i, y_i))

    for scale, tol in ((16, 0.25), (1 / 16, 0.25), (1, 0.9)):

        def certify(alpha, scale=scale):  # Relative gaps 3/4, 1/2, 1/4, 1/5, ...
            sweep = min(round(alpha[0]), 4)
            return scale * sweep, scale * max(4, sweep + 1)

        inputs = {"X": X, "y": y, "C": 9.0, "tol": tol, "max_sweeps": 5}
        result = call(coordinate_ascent, step=step, certify=certify, **inputs)
        expected = reference.coordinate_ascent(step, certify, *inputs.values())
        result.equals(expected, "Check the stopping rule.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Your solver now meets two problems. The first has 1,000 of the 0s and 8s from Lesson 3, in 784
# dimensions. The second has just 20 points in the plane, all far from the origin. Clarabel solves both as
# a second opinion. Which do you expect to need more sweeps?

# %%
if grader.ready("soft_dual", "coordinate_step", "coordinate_ascent"):
    pixels, digit_labels = datasets.mnist("train", negative=0, positive=8, rows=slice(6000))
    X_digits = (pixels[:1000] - pixels[:1000].mean(axis=0)) / 255
    contests = {
        "1,000 digits": (X_digits, digit_labels[:1000], 0.02),
        "20 far points": (*two_clouds(0, 10, 10, (6, 6), offset=(0.4, -0.4), spread=0.5), 10.0),
    }

    climbs = {}
    for name, (X, y, C) in plots.progress(contests.items(), "problems"):
        K = X @ X.T
        a, w, history = coordinate_ascent(
            coordinate_step, lambda a, K=K, y=y, C=C: soft_certificate(np.asarray(a), K, y, C),
            X, y, C, 1e-6, 5000 if len(y) < 100 else 500,
        )  # fmt: skip
        second_opinion = soft_certificate(np.asarray(soft_dual(K, y, C)), K, y, C)
        climbs[name] = np.asarray(history), second_opinion

    fig, axes = plt.subplots(1, 3, figsize=(12, 3.8))
    for ax, colour, (name, (history, second_opinion)) in zip(axes, ("C2", "C4"), climbs.items()):
        receipt(f"{name}: yours", history[-1])
        receipt(f"{name}: Clarabel", second_opinion)
        sweeps, (low, high) = np.arange(1, len(history) + 1), history.T
        fell, rose = np.sum(np.diff(low) < -1e-12), np.sum(np.diff(high) > 1e-12)
        print(f"{'':<25}sweeps that lowered the lower bound: {fell}; that raised the upper: {rose}")
        ax.loglog(sweeps, high, color=plots.RED, label="upper bound (primal)")
        ax.loglog(sweeps, low, color=plots.BLUE, label="lower bound (dual)")
        ax.axhline(second_opinion[0], color="black", linestyle=":", label="Clarabel's optimum")
        ax.set(title=f"{name}: {len(history):,} sweeps", xlabel="sweep", ylabel="objective")
        ax.legend()
        shown = np.maximum(1 - low / high, 1e-8)  # A logarithmic axis has no room for 0.
        axes[2].loglog(sweeps, shown, color=colour, label=name)
    axes[2].axhline(1e-6, color=plots.GREY, linestyle="--", label="tolerance")
    axes[2].set(title="The gap closes", xlabel="sweep", ylabel="relative gap")
    axes[2].legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: coordinate_costs
# points: [0, 1, 1, 1]
# syllabus: {CA-4: 'Compare the time and memory of three implementations of coordinate ascent.'}

# %% [markdown]
# ### Exercise 27: What does it cost?
#
# A step needs one margin, and there are three ways to get it.
#
# - `cost_keep_w`: keep $w$ up to date, as you did.
# - `cost_stored_gram`: compute $Q$ once beforehand, store it, and never form $w$. Do not count the time to build $Q$.
# - `cost_recomputed_row`: store neither $w$ nor $Q$, and compute row $i$ of $Q$ afresh from $X$ at each step.
#
# For each, give three letters: the **time of one step**, the **time of one sweep**, and the **memory** needed
# besides $X$ and $y$, counting $\alpha$. Choose the tightest bound that holds for all $n$ and $d$, with dense
# data, and leave out the certificate.
#
# | A | B | C | D | E | F |
# |---|---|---|---|---|---|
# | $O(d)$ | $O(n)$ | $O(n + d)$ | $O(nd)$ | $O(n^2)$ | $O(n^2 d)$ |
#
# An answer looks like `("F", "F", "A")`. The public test checks only that form.
#
# *On paper first:* count the multiplications in one step of each kind when $n = 1000$ and $d = 10$.
#
# <details><summary>Hint</summary>
#
# List the arrays that a step reads, and those that must survive until the next step.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION

# %%
cost_keep_w = ("A", "D", "C")  # SOLUTION
cost_stored_gram = ("B", "E", "E")  # SOLUTION
cost_recomputed_row = ("D", "F", "B")  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_three_letters_each(cost_keep_w, cost_stored_gram, cost_recomputed_row):
    from mlcourse.checks import answer

    for result in (answer(cost_keep_w), answer(cost_stored_gram), answer(cost_recomputed_row)):
        for part in result.parts(3):
            part.require(part.text() in set("abcdef"), "a letter from A to F", "See the table.")


# %%
# HIDDEN
def test_keeping_the_weights(cost_keep_w):
    from mlcourse.checks import answer

    answer(cost_keep_w).equals(reference.cost_keep_w, "Count again.")


# %%
# HIDDEN
def test_storing_the_gram_matrix(cost_stored_gram):
    from mlcourse.checks import answer

    answer(cost_stored_gram).equals(reference.cost_stored_gram, "Count again.")


# %%
# HIDDEN
def test_recomputing_a_row(cost_recomputed_row):
    from mlcourse.checks import answer

    answer(cost_recomputed_row).equals(reference.cost_recomputed_row, "Count again.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: ascent_reading
# manual: true
# points: 2
# rubric:
#   - {id: monotone, points: 0.5, text: 'Each step maximises the dual, but nothing controls the primal.'}
#   - {id: stopping, points: 0.5, text: 'The gap bounds the remaining error, whereas the sweeps needed vary widely and the multipliers may never repeat exactly.'}
#   - {id: bias, points: 1, text: 'With a bias, Σαᵢ yᵢ = 0 fixes any one multiplier given the others, so at least two must move together (as in SMO).'}

# %% [markdown]
# ### Question 28: When to stop, and why no bias?
#
# **(a)** The experiment after Exercise 26 counted the sweeps at which each bound got worse. Explain the
# difference. Why is the gap a better stopping rule than "stop after 100 sweeps" (use the figure), or than
# "stop when a sweep leaves $\alpha$ exactly as it was"?
#
# **(b)** What would happen if you ran coordinate ascent on the dual of Section 4, which has a bias? Suggest
# the smallest change that would let it make progress.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Each step maximises $D$ over an interval that contains the current value, so the lower bound never
# falls. The upper bound is the primal objective at $w(\alpha)$, which no step tries to improve, and it can
# rise. No fixed number of sweeps suits every problem: after 100 the digits are solved, while
# the 20 far points are nowhere near and need over a thousand. (Their rows are almost parallel, so each step
# largely undoes another.) Convergence is in general only in the limit, so $\alpha$ may go on changing in its
# last digits long after the answer is good enough. The gap bounds how far from optimal we still are, on
# any problem.
#
# **(b)** That dual has the constraint $\sum_j \alpha_j y_j = 0$, so with the others fixed,
# $\alpha_i = -y_i\sum_{j \ne i}\alpha_j y_j$ has only its present value to choose from. Starting at $0$ we would stay
# there. The remedy is to move two multipliers at once, along the line that keeps
# $\alpha_i y_i + \alpha_j y_j$ constant. That is again a clipped parabola, and it is the step of sequential minimal
# optimisation (SMO).

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - One recipe gave four duals: write the Lagrangian, minimise over the primal variables, and maximise
#   what is left.
# - A feasible point of each problem makes a certificate, and checking one is far easier than finding one.
# - The multipliers show which examples shape the classifier, and how strongly.
# - A few lines of coordinate ascent reach the same optimum as a general solver, and can prove it.
#
# Twice we swapped in a kernel and trusted that some feature map stood behind it. Lesson 5 asks which
# functions deserve that trust.
