# %% [raw]
# # ASSIGNMENT CONFIG
# name: 07_adversarial
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 7: Adversarial examples
#
# A post office reads handwritten digits by machine. On the question "is this a 1 or a 3?" its
# classifier is right more than 99 times in 100, and everyone is pleased. You have been asked to find
# out what happens when somebody *wants* it to be wrong, and may make each pixel a little lighter or
# darker: too little to make any human reader hesitate.
#
# Until now the test data came from nature, which is careless but not malicious. In this lesson it
# comes from an opponent who has read your weights. You will play both sides: work out the best
# possible attack, watch it in the plane where everything can be drawn, turn it on real digits, and
# then train a classifier that expects it.
#
# **Goals.** After this lesson you can
#
# - derive the worst perturbation of a linear model, and the loss that it causes;
# - tell a boundary that fits the points from one that keeps its distance from them;
# - approximate the RBF kernel with random Fourier features, and say how fast the error falls;
# - attack a classifier, and judge whether a claim of robustness has really been tested;
# - train a robust linear model by subgradient descent.
#
# **Prerequisites.** Logistic loss (Lesson 1), gradient and subgradient steps (Lessons 2 and 3),
# kernels and small networks (Lessons 5 and 6), the Cauchy–Schwarz inequality, and the variance of a
# mean of independent variables.
#
# **Expected time.** About 8 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Circle, Rectangle
from scipy.special import expit
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPClassifier

from mlcourse import datasets, plots

plots.use_style()

# %% [markdown]
# Throughout, the rows of $X$ are the $n$ examples, each with $d$ features, and labels are $-1$ or
# $+1$. A model gives each input a *score* $f(x)$ and predicts $+1$ when $f(x) \ge 0$. The *margin* of
# an example is $y f(x)$. Accuracies and other shares are fractions between 0 and 1. Your answers may
# use this function.


# %%
def accuracy(scores, y):
    """Return the share of correct predictions. A score of exactly 0 predicts +1."""
    return float(np.mean(np.where(np.asarray(scores) >= 0, 1, -1) == y))


# %% [markdown]
# ## 1. The worst that can happen
#
# The rules of the game are these. The attacker knows the model, the input $x$ and its true label $y$,
# and replaces $x$ by $x + \delta$. The perturbation $\delta$ must stay within a *budget*
# $\varepsilon \ge 0$, measured in one of two ways:
#
# - the **box** $\|\delta\|_\infty = \max_j |\delta_j| \le \varepsilon$, where every feature may move
#   by up to $\varepsilon$;
# - the **Euclidean ball** $\|\delta\|_2 \le \varepsilon$, where the features share one allowance.
#
# The box is our main concern, and the ball is there for comparison. We start with the linear score
# $f(x) = \theta \cdot x + b$ and the logistic loss
#
# $$\ell(x, y) = \ln\bigl(1 + \exp(-y(\theta \cdot x + b))\bigr).$$
#
# The attacker wants $\ell(x + \delta, y)$ to be as large as possible. For most models that is a hard
# search. For this one it can be done with a pencil.

# %% [raw]
# # BEGIN QUESTION
# name: best_attack
# manual: true
# points: 6
# syllabus: {ADV-1: "Derive the worst perturbation of a linear model in a box and in a Euclidean ball."}
# rubric:
#   - {id: monotone, points: 1, text: "The loss falls as the margin rises, so the attacker minimises y θ·δ."}
#   - {id: box, points: 2, text: "Box: δ = −εy sign(θ), with the true label (1), proved optimal coordinate by coordinate or by a bound that it attains (1)."}
#   - {id: ball, points: 2, text: "Euclidean ball: δ = −εyθ/‖θ‖₂ (1), proved optimal by Cauchy–Schwarz or an equivalent argument (1)."}
#   - {id: uniqueness, points: 1, text: "In the box δⱼ is free wherever θⱼ = 0, so the optimum is unique exactly when no weight is 0. In the ball it is unique."}

# %% [markdown]
# ### Question 1: The attacker's best move
#
# Let $\theta \ne 0$ and $\varepsilon > 0$.
#
# 1. Find a $\delta$ in the box that maximises $\ell(x + \delta, y)$, and prove that none does better.
# 2. Do the same for the Euclidean ball.
# 3. In each case, when is the maximiser unique?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The margin after the attack is $y(\theta \cdot x + b) + y\,\theta \cdot \delta$, and
# $m \mapsto \ln(1 + e^{-m})$ is strictly decreasing. Maximising the loss is therefore the same as
# minimising $y\,\theta \cdot \delta$, in which neither $x$ nor $b$ appears.
#
# 1. The box constrains each coordinate separately, and $y\,\theta \cdot \delta = \sum_j y\theta_j\delta_j$
#    has one term for each. Since $|y| = 1$, the $j$-th term is at least $-\varepsilon|\theta_j|$, and
#    $\delta_j = -\varepsilon y \operatorname{sign}(\theta_j)$ attains that bound. So
#    $\delta^* = -\varepsilon y \operatorname{sign}(\theta)$ is feasible and minimises every term at once.
# 2. By Cauchy–Schwarz, $y\,\theta \cdot \delta \ge -\|\theta\|_2\|\delta\|_2 \ge -\varepsilon\|\theta\|_2$.
#    Both steps are equalities for $\delta^* = -\varepsilon y\,\theta / \|\theta\|_2$, which is feasible.
# 3. In the box, $\delta_j$ is forced when $\theta_j \ne 0$ and may be anything in
#    $[-\varepsilon, \varepsilon]$ when $\theta_j = 0$: the maximiser is unique exactly when no weight
#    is zero. In the ball, equality needs $\delta$ to point along $-y\theta$ and to have length
#    $\varepsilon$, so the maximiser is always unique.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: worst_perturbation
# points: [1, 1, 2, 2]

# %% [markdown]
# ### Exercise 2: Build the attack
#
# Turn your answer into code, for a whole data set at once. Row $i$ of the result is a perturbation
# $\delta_i$ with $\|\delta_i\|_p \le \varepsilon$ that maximises $\ell(x_i + \delta_i, y_i)$, where
# `p` is `np.inf` for the box and `2` for the ball. Return the perturbations, not the perturbed points.
# You are given everything that the attacker knows, and need not use all of it.
#
# Some weights may be zero, though never all of them, and some examples may be misclassified already.
# The tests measure the damage that you do, so any maximiser is accepted.
#
# *On paper first:* with $\theta = (2, -1)$, $b = 0.5$, $x = (1, 1)$ and $y = +1$ the margin is $1.5$.
# Try the four corners of the box with $\varepsilon = 0.2$: the lowest margin is $0.9$.
#
# <details><summary>Hint</summary>
#
# The result has shape `(n, d)`. NumPy combines an `(n, 1)` array with a `(d,)` array to give exactly that.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def worst_perturbation(theta, b, X, y, eps, p=np.inf):
    """Return the (n, d) perturbations that raise each example's loss the most.

    theta: (d,). b: a number. X: (n, d). y: (n,) true labels. eps: the budget. p: np.inf or 2.
    """
    # BEGIN SOLUTION
    direction = theta / np.linalg.norm(theta) if p == 2 else np.sign(theta)
    return -eps * np.outer(y, direction)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_in_the_box(worst_perturbation, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1]]), np.array([1])
    result = call(worst_perturbation, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=np.inf)
    delta = result.array(1, 2)[0]
    result.require(
        np.abs(delta).max() <= 0.2 + 1e-9,
        "no entry larger than 0.2 in size",
        "Return the perturbation alone, and keep it within the budget.",
    )
    result.require(
        abs(1.5 + theta @ delta - 0.9) < 1e-7,
        "a perturbation that takes the margin from 1.5 to 0.9",
        "Compute the margin at your corner and at the other three.",
    )


# %%
def test_negative_example_in_the_ball(worst_perturbation, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[-1.0, 1]]), np.array([-1])
    result = call(worst_perturbation, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=2)
    delta = result.array(1, 2)[0]
    result.require(
        delta @ delta <= 0.04 + 1e-9,
        "a Euclidean length of at most 0.2",
        "With p = 2 the corners of the box are out of reach.",
    )
    result.require(
        abs(2.5 - theta @ delta - 2.0527864) < 1e-6,
        "a perturbation that takes the margin from 2.5 to 2.0527864",
        "Draw the ball and the boundary. On which side of the boundary does this example belong?",
    )


# %%
# HIDDEN
def test_no_corner_of_the_box_is_worse(worst_perturbation, np):
    from itertools import product

    from mlcourse.checks import call, seeded

    rng = seeded(7021)
    y = np.array([1, -1, -1, 1, -1, -1, -1])
    for eps, sizes in ((0.37, [3, -0.02, 0, -1]), (1.6, [-0.4, 2, 1e-3])):
        theta = rng.uniform(0.5, 2, len(sizes)) * sizes
        X = rng.normal(size=(7, len(sizes)))
        X[1] = X[0]  # With opposite labels, one of the two is misclassified.
        result = call(worst_perturbation, theta=theta, b=-0.7, X=X, y=y, eps=eps, p=np.inf)
        delta = result.array(*X.shape)
        corners = np.array(list(product([-eps, eps], repeat=len(sizes))))
        lowest = np.outer(y, corners @ theta).min(axis=1)
        result.require(np.abs(delta).max() <= eps + 1e-9, "a point of the box", "Over budget.")
        result.require(np.all(y * (delta @ theta) <= lowest + 1e-7), "the worst", "Too mild.")


# %%
# HIDDEN
def test_no_point_of_the_ball_is_worse(worst_perturbation, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7022)
    y = np.array([-1, 1, 1, -1, 1, 1])
    for eps, sizes in ((0.45, [-3, 0, 2, 1]), (2.5, [0.1, -0.2, 0.05])):
        theta = rng.uniform(0.5, 2, len(sizes)) * sizes
        X = rng.normal(size=(6, len(sizes)))
        X[1] = X[0]
        result = call(worst_perturbation, theta=theta, b=1.3, X=X, y=y, eps=eps, p=2)
        delta = result.array(*X.shape)
        lengths, lowest = np.linalg.norm(delta, axis=1), -eps * np.linalg.norm(theta)
        result.require(lengths.max() <= eps + 1e-9, "a point of the ball", "Over budget.")
        result.require(np.all(y * (delta @ theta) <= lowest + 1e-7), "the worst", "Too mild.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: worst_case_formula
# manual: true
# points: 5
# syllabus: {ADV-2: "Derive and compute the worst-case logistic loss, in which the dual norm of the weights appears."}
# rubric:
#   - {id: substitution, points: 2, text: "Each example has its own δ (1), and the best one lowers its margin by exactly ε‖θ‖₁, which gives the formula (1)."}
#   - {id: ball, points: 1, text: "For the Euclidean ball ‖θ‖₂ takes the place of ‖θ‖₁."}
#   - {id: intercept, points: 1, text: "The intercept multiplies no feature that the attacker can move, so it is not in the norm."}
#   - {id: not_a_penalty, points: 1, text: "The term is inside the loss: it raises the margin demanded of each example, and costs almost nothing once all margins are far above it. An added penalty is paid regardless."}

# %% [markdown]
# ### Question 3: The price of an opponent
#
# The *robust loss* is the **mean**, over the examples, of the worst loss within the budget:
#
# $$L_\varepsilon(\theta, b) = \frac1n \sum_{i=1}^n \max_{\|\delta\|_\infty \le \varepsilon} \ell(x_i + \delta, y_i).$$
#
# 1. Show that, with $\|\theta\|_1 = \sum_j |\theta_j|$,
#
#    $$L_\varepsilon(\theta, b) = \frac1n \sum_{i=1}^n \ln\bigl(1 + \exp\bigl(-y_i(\theta \cdot x_i + b) + \varepsilon\|\theta\|_1\bigr)\bigr).$$
#
# 2. What is the formula for the Euclidean ball?
# 3. The intercept is often stored as one more weight. Why must it stay out of the norm?
# 4. A colleague says, "So this is the ordinary loss plus the penalty $\varepsilon\|\theta\|_1$."
#    Describe a situation in which the two are very different.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. The maximum is inside the sum, so each example gets its own perturbation, the $\delta_i^*$ of
#    Question 1. It changes the margin by
#    $y_i\,\theta \cdot \delta_i^* = -\varepsilon y_i^2 \sum_j \theta_j \operatorname{sign}(\theta_j) = -\varepsilon\|\theta\|_1$.
#    Putting the margin $y_i(\theta \cdot x_i + b) - \varepsilon\|\theta\|_1$ into $\ln(1 + e^{-m})$ and
#    averaging gives the formula.
# 2. Now $y_i\,\theta \cdot \delta_i^* = -\varepsilon\,\theta \cdot \theta / \|\theta\|_2 = -\varepsilon\|\theta\|_2$,
#    so the same formula holds with $\|\theta\|_2$. In both cases the weights are measured in the *dual*
#    of the attacker's norm.
# 3. As a weight, $b$ multiplies a constant feature 1. That feature is not part of the input, so the
#    attacker cannot move it, and $b$ adds nothing to $\theta \cdot \delta$.
# 4. The term sits inside the logarithm: it asks each example for a margin larger by
#    $\varepsilon\|\theta\|_1$. Suppose every margin exceeds $\varepsilon\|\theta\|_1$, and multiply
#    $(\theta, b)$ by $c \to \infty$. The robust loss tends to 0, while the colleague's objective is at
#    least $c\,\varepsilon\|\theta\|_1$ and tends to infinity. That objective is only an upper bound on ours.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: robust_loss
# points: [1, 2, 2]

# %% [markdown]
# ### Exercise 4: The robust loss
#
# The formula gives the result of the attack without carrying it out. Implement
# $L_\varepsilon(\theta, b)$ for both budgets, with `p` as before. It is a **mean**, and it must stay
# finite and accurate when scores reach $\pm 1000$.
#
# *On paper first:* the example of Exercise 2 has the loss $\ln(1 + e^{-1.5}) \approx 0.2014$ when
# $\varepsilon = 0$, and $\ln(1 + e^{-0.9}) \approx 0.3412$ in the box with $\varepsilon = 0.2$.
#
# <details><summary>Hint</summary>
#
# `np.logaddexp(u, v)` computes $\ln(e^u + e^v)$ without overflow.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def robust_loss(theta, b, X, y, eps, p=np.inf):
    """Return the mean worst-case logistic loss, as a float.

    theta: (d,). b: a number. X: (n, d). y: (n,). eps: the budget. p: np.inf or 2.
    """
    # BEGIN SOLUTION
    reach = eps * np.linalg.norm(theta, 2 if p == 2 else 1)
    return float(np.mean(np.logaddexp(0, reach - y * (X @ theta + b))))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_small_cases(robust_loss, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1], [-1, 1]]), np.array([1, -1])
    paper = call(robust_loss, theta=theta, b=0.5, X=X[:1], y=y[:1], eps=0.2, p=np.inf)
    paper.diagnose(0.2014132780, 0.3411538747, "That is the loss before the attack.")
    paper.equals(
        0.3411538747, "The paper case has a worst margin of 0.9. What is yours?", atol=1e-6
    )
    pair = call(robust_loss, theta=theta, b=0.5, X=X, y=y, eps=0.2, p=2)
    pair.equals(0.2100584829, "Two examples, in the ball: check p, and take the mean.", atol=1e-6)


# %%
# HIDDEN
def test_is_the_loss_after_the_attack(robust_loss, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7041)
    theta, X = rng.uniform(0.5, 2, 4) * [1, -1, 0, -2], rng.normal(size=(7, 4))
    y = np.array([1, -1, -1, 1, -1, -1, -1])
    for eps, p in ((0.3, np.inf), (0.7, 2), (0.0, np.inf)):
        moved = X + reference.worst_perturbation(theta, -0.8, X, y, eps, p)
        expected = np.log1p(np.exp(-y * (moved @ theta - 0.8))).mean()
        result = call(robust_loss, theta=theta, b=-0.8, X=X, y=y, eps=eps, p=p)
        result.equals(expected, "Compare with the loss of the attacked points.")


# %%
# HIDDEN
def test_is_exact_at_huge_scores(robust_loss, np):
    from mlcourse.checks import call, seeded

    theta = seeded(7042).uniform(1, 2, 2) * [1000, -30]
    X, y = (
        np.array([[1.5, 0.2], [-1.4, 1], [1.3, -1], [-1.2, 0], [0, 0]]),
        np.array([1, 1, -1, -1, 1]),
    )
    for p in (np.inf, 2):
        result = call(robust_loss, theta=theta, b=4.0, X=X, y=y, eps=0.05, p=p)
        result.equals(reference.robust_loss(theta, 4.0, X, y, 0.05, p), "Try scores of 1000.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# On the left are your two attacks on four points. In the middle, your formula (lines) meets the
# ordinary loss of the points that your attack produces (markers): they should agree. On the right, the
# dimension grows while $\theta$ keeps Euclidean length 1, with all its entries equal.

# %%
if grader.ready("worst_perturbation", "robust_loss"):
    theta_toy, b_toy = np.array([2.0, -1.0]), 0.5
    X_toy = np.array([[0.9, 0.9], [0.1, -0.7], [-1.0, 0.8], [-1.0, -0.7]])
    y_toy = np.array([1, 1, -1, -1])
    toy = (theta_toy, b_toy, X_toy, y_toy)
    toy_budgets, dimensions = np.linspace(0, 1, 11), np.array([1, 2, 5, 10, 30, 100, 300, 784])

    fig, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 4.2))
    plots.boundary(left, lambda P: P @ theta_toy + b_toy, (-1.6, 1.6, -1.6, 1.6))
    plots.points(left, X_toy, y_toy, size=45)
    for centre in X_toy:
        left.add_patch(Rectangle(centre - 0.3, 0.6, 0.6, fill=False, color=plots.PURPLE))
        left.add_patch(Circle(centre, 0.3, fill=False, color=plots.GREEN))
    margin_lost = {}
    for p, name, colour, mark in (
        (np.inf, "box", plots.PURPLE, "s"),
        (2, "ball", plots.GREEN, "o"),
    ):
        moved = X_toy + worst_perturbation(*toy, 0.3, p)
        left.plot(*moved.T, mark, color=colour, label=f"worst in the {name}")
        formula, measured = [], []
        for budget in toy_budgets:
            moved = X_toy + worst_perturbation(*toy, budget, p)
            formula.append(robust_loss(*toy, budget, p))
            measured.append(robust_loss(theta_toy, b_toy, moved, y_toy, 0, p))
        middle.plot(toy_budgets, formula, color=colour, label=f"{name}: formula")
        middle.plot(toy_budgets, measured, mark, color=colour, label=f"{name}: attacked points")
        margin_lost[name] = []
        for d in dimensions:
            even = np.ones(d) / np.linalg.norm(np.ones(d))
            move = worst_perturbation(even, 0.0, np.zeros((1, d)), np.array([1]), 0.1, p)[0]
            margin_lost[name].append(-even @ move)
        right.loglog(dimensions, margin_lost[name], f"{mark}-", color=colour, label=name)
    left.set(title="Two attacks with ε = 0.3", xlabel="$x_1$", ylabel="$x_2$")
    middle.set(title="The robust loss", xlabel="budget ε", ylabel="mean loss")
    right.set(title="The damage done with ε = 0.1", xlabel="dimension d", ylabel="margin lost")
    left.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=2, fontsize=8)
    middle.legend()
    right.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: many_small_changes
# manual: true
# points: 2
# rubric:
#   - {id: curves, points: 1, text: "The box takes ε√d of margin and the ball ε, whatever d is."}
#   - {id: images, points: 1, text: "For d = 784 the factor is 28: the corner of the box is at Euclidean distance 28ε, as many small changes all push the score one way."}

# %% [markdown]
# ### Question 5: Many small changes
#
# Give a formula for each curve in the right-hand panel. An MNIST image has 784 pixels: by what factor
# do the curves differ there, and how can changes that are each so small do so much?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Each entry of $\theta$ is $1/\sqrt d$, so $\|\theta\|_2 = 1$ and $\|\theta\|_1 = \sqrt d$. The ball
# takes $\varepsilon$ of margin in every dimension, and the box takes $\varepsilon\sqrt d$, a line of
# slope $\tfrac12$ on these axes. For $d = 784$ the factor is 28. No pixel moves far, but all 784 move,
# and each in the direction that hurts, so their effects add up where those of random noise would
# mostly cancel. The corner of the box is in fact a Euclidean distance of $28\varepsilon$ from its centre.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 2. Points and boxes in the plane
#
# A flexible model can bend its boundary round the data. Does it also leave room for error? In the
# plane we can look. Here are 16 labelled points in the unit square, any two of them more than 0.2
# apart in the max norm. Their boxes of half-width $\varepsilon = 0.08$ do not touch, so a classifier
# that is right on the whole of every box exists. The models will be told about the points only.

# %%
X_plane = np.array([
    [0.51, 0.95], [0.14, 0.95], [0.31, 0.42], [0.83, 0.41], [0.55, 0.03], [0.96, 0.72],
    [0.54, 0.28], [0.04, 0.53], [0.19, 0.08], [0.65, 0.72], [0.81, 0.96], [0.83, 0.06],
    [0.38, 0.73], [0.02, 0.30], [0.56, 0.50], [0.11, 0.74],
])  # fmt: skip
y_plane = np.array([-1, -1, 1, -1, -1, -1, -1, 1, 1, 1, 1, 1, 1, -1, -1, 1])
EPS_PLANE, LAM_PLANE, GAMMA_PLANE, BOX_STEPS = 0.08, 1e-3, 20.0, 11

# %% [raw]
# # BEGIN QUESTION
# name: ridge_weights
# points: [1, 2]

# %% [markdown]
# ### Exercise 6: Kernel ridge regression
#
# The quickest way to train a kernel classifier is to regress on the labels $\pm1$ and use the sign of
# the result. *Kernel ridge regression* takes $f(x) = \sum_i a_i k(x, x_i)$, with no intercept, and
# minimises the **summed** squared error plus a penalty, $\|Ka - y\|_2^2 + \lambda\, a^\top K a$, where
# $K_{ij} = k(x_i, x_j)$. The gradient vanishes when
#
# $$(K + \lambda I)\,a = y.$$
#
# Return this $a$, and leave `K` as it was. $K$ may be singular, but $\lambda > 0$.
#
# *On paper first:* $K = \begin{pmatrix} 1 & 0.5 \\ 0.5 & 1 \end{pmatrix}$, $y = (1, -1)$ and
# $\lambda = 1.5$ give $a = (0.5, -0.5)$.
#
# <details><summary>Hint</summary>
#
# Solving a linear system is faster and more accurate than inverting its matrix. See `np.linalg`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def ridge_weights(K, y, lam):
    """Return the (n,) coefficients a. K: (n, n) Gram matrix. y: (n,) labels. lam: the ridge."""
    # BEGIN SOLUTION
    return np.linalg.solve(K + lam * np.eye(len(y)), y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(ridge_weights, np):
    from mlcourse.checks import call

    result = call(ridge_weights, K=np.array([[1, 0.5], [0.5, 1]]), y=np.array([1, -1]), lam=1.5)
    result.diagnose(
        [2, -2], [0.5, -0.5], "The ridge has had no effect. Which entries should it change?"
    )
    result.equals([0.5, -0.5], "Multiply your answer by the matrix of the system. Is it y?")
    result.keeps_inputs()


# %%
# HIDDEN
def test_solves_the_system(ridge_weights, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7061)
    y = np.array([1, -1, -1, 1, -1, -1, -1])
    for rank, lam in ((9, 0.7), (3, 0.02)):
        features = rng.normal(size=(7, rank))
        K = features @ features.T
        result = call(ridge_weights, K=K, y=y, lam=lam)
        result.equals(reference.ridge_weights(K, y, lam), "Check the residual.", atol=1e-6)
        result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: box_share
# points: [1, 1, 2, 1, 1]
# syllabus: {ADV-3: "Measure how many ε-boxes a planar classifier gets wholly right, and compare three kinds of boundary."}

# %% [markdown]
# ### Exercise 7: How many boxes are safe?
#
# For a curved boundary we have no formula for the worst point of a box, so we search. Lay a
# `steps` × `steps` grid over the box of each example, with the offsets
# `np.linspace(-eps, eps, steps)` in each coordinate. Call the box *safe* if
#
# $$y_i\, f(x_i + \delta) > 0 \quad \text{for every offset } \delta \text{ of the grid},$$
#
# and return the share of safe boxes. The inequality is strict: a score of exactly 0 is not safe, for
# either label. The function `score` is $f$. It maps an `(m, 2)` array of points to their `(m,)` scores.
#
# *On paper first:* let $f(x) = x_1$ and $\varepsilon = 0.5$. Of $(2, 0)$, $(0.25, 1)$ and $(0.5, 3)$
# with label $+1$ and $(-1, 0)$ with label $-1$, the first and the last are safe: the share is $0.5$.
#
# <details><summary>Hint</summary>
#
# Build the `(steps * steps, 2)` offsets once, perhaps with `np.meshgrid`. Then one call of `score` settles a box.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def box_share(score, X, y, eps, steps):
    """Return the share of examples whose whole grid has a margin above 0.

    score: (m, 2) -> (m,). X: (n, 2). y: (n,). eps: half the side of a box. steps: at least 2.
    """
    # BEGIN SOLUTION
    ticks = np.linspace(-eps, eps, steps)
    offsets = np.array([(across, up) for across in ticks for up in ticks])
    return float(np.mean([np.all(label * score(x + offsets) > 0) for x, label in zip(X, y)]))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(box_share, np):
    from mlcourse.checks import call

    def first_coordinate(points):
        return np.asarray(points)[:, 0]

    X, y = np.array([[2, 0], [0.25, 1], [0.5, 3], [-1, 0]]), np.array([1, 1, 1, -1])
    result = call(box_share, score=first_coordinate, X=X, y=y, eps=0.5, steps=3)
    result.diagnose(0.75, 0.5, "One box too many. What is the lowest score in the third box?")
    result.equals(0.5, "Print the lowest margin in each of the four boxes.")


# %%
def test_a_stripe_between_centre_and_corners(box_share, np):
    from mlcourse.checks import call

    def negative_near_height_half(points):
        return np.abs(np.asarray(points)[:, 1] - 0.5) - 0.1

    X, y = np.array([[0.0, 0], [0, 5], [3, -4]]), np.array([1, 1, 1])
    result = call(box_share, score=negative_near_height_half, X=X, y=y, eps=1.0, steps=5)
    result.equals(2 / 3, "A thin stripe crosses the first box. Do you visit all 25 grid points?")


# %%
# HIDDEN
def test_one_bad_grid_point_spoils_a_box(box_share, np):
    from mlcourse.checks import call, seeded

    X = np.arange(7)[:, None] * [3.0, -2] + seeded(7071).uniform(size=2)
    y = np.array([1, -1, 1, -1, -1, 1, 1])
    # Inside, on two edges and at two corners of a grid of spacing 0.2; the last two boxes are clear.
    holes = X + [
        [0.1, -0.3],
        [-0.5, 0.1],
        [0.3, 0.5],
        [0.5, -0.5],
        [-0.5, 0.5],
        [0.7, 0],
        [0, -0.7],
    ]

    def score(points):
        gaps = np.abs(np.asarray(points)[:, None] - holes).max(axis=2)
        return y[gaps.argmin(axis=1)] * (gaps.min(axis=1) - 0.01)

    call(box_share, score=score, X=X, y=y, eps=0.5, steps=6).equals(2 / 7, "Visit every point.")


# %%
# HIDDEN
def test_zero_is_unsafe_and_tiny_is_safe(box_share, np):
    from mlcourse.checks import call

    def score(points):
        across, up = np.asarray(points).T
        return np.where(np.abs(up - 0.125) < 0.01, 0.0, 1e-200 * across)

    X = np.array([[1.0, 0], [-1, 0], [2, 1], [-2, 1], [-3, 2], [4, 2], [-4, 3]])
    y = np.array([1, -1, 1, -1, -1, -1, -1])
    call(box_share, score=score, X=X, y=y, eps=0.25, steps=5).equals(4 / 7, "Mind the ties.")


# %%
# HIDDEN
def test_matches_a_search_on_a_wavy_boundary(box_share, np):
    from mlcourse.checks import call, seeded

    def score(points):
        across, up = np.asarray(points).T
        return across - up + 0.3 * np.cos(10 * np.pi * up)

    rng = seeded(7073)
    # A ladder of distances from the boundary: each shortcut misjudges a different rung.
    ladder = np.array([0.05, 0.2, 0.4, 0.55, 0.65, 0.9, -0.6, -0.8, -1.2])
    heights = 0.2 * rng.integers(-5, 5, 9)
    X = np.column_stack([heights + ladder + rng.uniform(-0.02, 0.02, 9), heights])
    y = np.where(ladder > 0, 1, -1)
    result = call(box_share, score=score, X=X, y=y, eps=0.2, steps=5)
    result.equals(reference.box_share(score, X, y, 0.2, 5), "Try a wavy boundary.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now for three models. The first is a network with two hidden layers of 32 ReLU units, which compute
# $\max(0, s)$. The second is ridge regression on 24 *random Fourier features*, that is, a weighted sum
# of 24 cosine waves with random directions and wavelengths; you will make your own in Section 3, and
# for now scikit-learn supplies them. The third is your kernel ridge regression with the RBF kernel
# $k(x, x') = \exp(-\gamma\|x - x'\|_2^2)$, at $\gamma = 20$ and $\lambda = 10^{-3}$.


# %%
def kernel_model(gamma):
    """Fit RBF kernel ridge to the 16 points, and return its score function."""
    a = ridge_weights(rbf_kernel(X_plane, gamma=gamma), y_plane, LAM_PLANE)
    return lambda points: rbf_kernel(points, X_plane, gamma=gamma) @ a


def feature_model(feature_map):
    """Fit ridge regression on explicit features of the 16 points, and return its score function."""
    Z = np.asarray(feature_map(X_plane))
    weights = Z.T @ ridge_weights(np.inner(Z, Z), y_plane, LAM_PLANE)
    return lambda points: feature_map(points) @ weights


def draw_boxes(ax, score, title):
    """Draw a boundary and the 16 boxes. Return the training accuracy and the share of safe boxes."""

    def with_ties_broken(points):
        scores = score(points)
        return np.where(scores == 0, 1e-300, scores)

    plots.boundary(ax, with_ties_broken, (-0.1, 1.1, -0.1, 1.1), steps=130)
    plots.points(ax, X_plane, y_plane, size=36)
    safe = [box_share(score, X_plane[[i]], y_plane[[i]], EPS_PLANE, BOX_STEPS) for i in range(16)]
    for centre, is_safe in zip(X_plane, safe):
        style = {"label": "safe box"} if is_safe else {"label": "unsafe box", "hatch": "///"}
        side = 2 * EPS_PLANE
        ax.add_patch(
            Rectangle(centre - EPS_PLANE, side, side, fill=False, color=plots.GREY, **style)
        )
    fitted = accuracy(score(X_plane), y_plane)
    summary = f"{16 * fitted:.0f} points right, {sum(safe):.0f} boxes safe"
    ax.set(title=f"{title}\n{summary}", xlabel="$x_1$", ylabel="$x_2$")
    return fitted, np.mean(safe)


def compare_boxes(models, columns):
    """Draw one panel for each entry of {title: score function}, and return what each achieved."""
    rows = len(models) // columns
    size = (max(3.3 * columns, 5), 3.6 * rows + 0.4)
    fig, axes = plt.subplots(rows, columns, figsize=size, squeeze=False)
    results = {name: draw_boxes(ax, models[name], name) for ax, name in zip(axes.flat, models)}
    keys = {key: mark for ax in axes.flat for mark, key in zip(*ax.get_legend_handles_labels())}
    fig.legend(keys.values(), keys.keys(), loc="outside lower center", ncols=4, fontsize=9)
    return results


# %%
if grader.ready("ridge_weights", "box_share"):
    network = MLPClassifier((32, 32), solver="lbfgs", max_iter=2000, random_state=0)
    network.fit(X_plane, y_plane)
    waves = RBFSampler(gamma=GAMMA_PLANE, n_components=24, random_state=0).fit(X_plane)
    three_models = compare_boxes(
        {
            "ReLU network": lambda points: network.predict_proba(points)[:, 1] - 0.5,
            "24 random Fourier features": feature_model(waves.transform),
            "RBF kernel ridge": kernel_model(GAMMA_PLANE),
        },
        columns=3,
    )
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: three_boundaries
# manual: true
# points: 4
# rubric:
#   - {id: network, points: 1, text: "The network's boundary is piecewise linear, because ReLU units make a piecewise affine function."}
#   - {id: waves_and_bumps, points: 1, text: "The Fourier boundary is wavy, with bends that the data do not call for; kernel ridge's is smooth and follows the points."}
#   - {id: fit_is_not_safety, points: 1, text: "All three fit every point and cut some boxes, since their losses look only at the centres."}
#   - {id: corners, points: 1, text: "An affine score is smallest at a corner. A curved boundary can enter between corners, or even between grid points, so the grid can only overstate the share."}

# %% [markdown]
# ### Question 8: Three boundaries
#
# 1. Describe the shape of each boundary, and relate it to how the model is built.
# 2. Compare the points that each model gets right with the boxes that it keeps safe. Why the gap?
# 3. For a linear model it would be enough to test four corners. Why is it not enough here, and in
#    which direction can even the grid mislead us?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. The network's boundary is made of straight pieces that meet at sharp corners: ReLU units and affine
#    maps compose to a piecewise affine function. The Fourier boundary is wavy. Every cosine extends
#    over the whole plane, so fitting one point disturbs the score everywhere, and there are bends and
#    pockets that no point asks for. Kernel ridge adds up one round bump per example, and its boundary
#    is a smooth curve that runs roughly midway between the classes.
# 2. All three classify the 16 points correctly, and all three cut through boxes, kernel ridge through
#    the fewest. Each loss looks at the score at the centres alone. A boundary that passes close to a
#    point costs nothing extra, provided that the score at the point itself is good.
# 3. An affine function takes its minimum over a box at a corner. A curved boundary can dip in through
#    the middle of a side, or enclose an island, and leave all four corners right. It can slip between
#    grid points in the same way. A bad grid point proves a box unsafe, but a clean grid proves
#    nothing, so our figure is an upper bound on the true share.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. From waves to a kernel
#
# The second and third models are closer relatives than they look. Draw $D$ *frequencies*
# $w_1, \dots, w_D \in \mathbb R^d$ and $D$ *phases* $\varphi_1, \dots, \varphi_D$, all independent, with
#
# $$w_j \sim \mathcal N(0,\, 2\gamma I), \qquad \varphi_j \sim \text{Uniform}[0, 2\pi].$$
#
# The random Fourier features of $x$ are the $D$ numbers
#
# $$z_j(x) = \sqrt{2/D}\,\cos(w_j \cdot x + \varphi_j).$$
#
# Rahimi and Recht proposed them in 2007 as a way to have a kernel machine without its $n \times n$
# Gram matrix. Let us see why they work, and what they cost in safety.

# %% [raw]
# # BEGIN QUESTION
# name: fourier_expectation
# manual: true
# points: 5
# syllabus: {ADV-4: "Show that random Fourier features approximate the RBF kernel, and follow the boundary as their number grows."}
# rubric:
#   - {id: product, points: 1, text: "Writes the product of two cosines as the cosine of the difference plus the cosine of the sum."}
#   - {id: phase, points: 1, text: "The term that holds the phase averages to 0."}
#   - {id: gaussian, points: 1, text: "w·(x − x′) is normal with variance 2γ‖x − x′‖², which gives the kernel."}
#   - {id: variance, points: 2, text: "The estimate is a mean of D independent, unbiased terms (1), each of variance at most 4, so the root-mean-square error is at most 2/√D (1)."}

# %% [markdown]
# ### Question 9: Why random waves make a kernel
#
# Fix two points $x$ and $x'$. You may use that $\mathbb E[\cos u] = e^{-s^2/2}$ when
# $u \sim \mathcal N(0, s^2)$.
#
# 1. Show that $\mathbb E[z(x) \cdot z(x')] = k(x, x') = \exp(-\gamma\|x - x'\|_2^2)$.
# 2. Show that $\sqrt{\mathbb E\bigl[(z(x) \cdot z(x') - k(x, x'))^2\bigr]} \le 2/\sqrt D$, whatever
#    the dimension $d$.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Write $z(x) \cdot z(x') = \frac1D \sum_j T_j$, with
# $T_j = 2\cos(w_j \cdot x + \varphi_j)\cos(w_j \cdot x' + \varphi_j)$.
#
# 1. Since $2\cos A\cos B = \cos(A - B) + \cos(A + B)$,
#
#    $$T_j = \cos\bigl(w_j \cdot (x - x')\bigr) + \cos\bigl(w_j \cdot (x + x') + 2\varphi_j\bigr).$$
#
#    Given $w_j$, the angle $2\varphi_j$ is uniform over two full periods, so the second term has mean 0.
#    In the first, $w_j \cdot (x - x')$ is normal with mean 0 and variance $s^2 = 2\gamma\|x - x'\|_2^2$.
#    Hence $\mathbb E[T_j] = e^{-s^2/2} = k(x, x')$, and the mean of the $T_j$ has that expectation too.
# 2. By part 1 the mean squared error is the variance of $\frac1D\sum_j T_j$. The $T_j$ are independent
#    and identically distributed, so this is $\operatorname{Var}(T_1)/D$. As $|T_1| \le 2$, we have
#    $\operatorname{Var}(T_1) \le \mathbb E[T_1^2] \le 4$. Taking the square root gives $2/\sqrt D$, and
#    $d$ has played no part.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: draw_waves
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 10: Draw the waves
#
# The waves are drawn once and then used for every point, in training and in testing, so drawing them
# is a job of its own. Return `W`, whose $D$ rows are the frequencies $w_j \sim \mathcal N(0, 2\gamma I)$,
# and the $D$ `phases`, uniform on $[0, 2\pi]$. Take all randomness from `rng`, in any order you like.
#
# *On paper first:* for $\gamma = 8$, about 95 % of the entries of `W` should lie between $-8$ and $8$.
#
# <details><summary>Hint</summary>
#
# Read what the second argument of `rng.normal` means, and compare it with the second argument of $\mathcal N$.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def draw_waves(d, D, gamma, rng):
    """Return (W, phases), of shapes (D, d) and (D,). rng: a numpy.random.Generator."""
    # BEGIN SOLUTION
    W = rng.normal(scale=np.sqrt(2 * gamma), size=(D, d))
    return W, rng.uniform(0, 2 * np.pi, size=D)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(draw_waves, np):
    from mlcourse.checks import call

    W, phases = call(draw_waves, d=2, D=1500, gamma=8.0, rng=np.random.default_rng(0)).parts(2)
    inside, angles = np.mean(np.abs(W.array(1500, 2)) < 8), phases.array(1500)
    W.require(
        0.93 < inside < 0.98,
        f"about 95 % of the entries between -8 and 8, where you have {100 * inside:.0f} %",
        "Which standard deviation belongs to the variance that the exercise asks for?",
    )
    phases.require(
        0 <= angles.min() < 0.1 and 6.18 < angles.max() < 6.2832,
        "phases that fill the interval from 0 to 6.283",
        "Print the smallest and the largest phase.",
    )


# %%
# HIDDEN
def test_has_the_stated_distribution(draw_waves, np):
    from scipy.special import ndtr

    from mlcourse.checks import call, seeded

    for gamma, d, D in ((0.15, 3, 2000), (3.0, 2, 2500)):
        result = call(draw_waves, d=d, D=D, gamma=gamma, rng=seeded(7100 + d))
        W, phases = result.parts(2)
        standard, turns = W.array(D, d) / np.sqrt(2 * gamma), phases.array(D) / (2 * np.pi)
        # Kolmogorov's distance, then second moments: a right answer fails about once in 10^7.
        for uniform in (ndtr(standard.ravel()), turns):
            distance = np.abs(np.sort(uniform) - np.linspace(0, 1, len(uniform))).max()
            result.require(distance < 3 / np.sqrt(len(uniform)), "these laws", "Wrong law.")
        result.require(turns.min() >= 0 and turns.max() <= 1, "one full turn", "Wrong range.")
        draws = np.column_stack([standard, (turns - 0.5) * np.sqrt(12)])
        error = np.abs(draws.T @ draws / D - np.eye(d + 1)).max()
        result.require(error < 8.5 / np.sqrt(D), "independent draws", "Wrong covariance.")


# %%
# HIDDEN
def test_randomness_comes_from_the_generator(draw_waves, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7105)
    first, second, repeat = (
        call(draw_waves, d=3, D=5, gamma=0.7, rng=source) for source in (rng, rng, seeded(7105))
    )
    for one, two, again, shape in zip(
        first.parts(2), second.parts(2), repeat.parts(2), [(5, 3), (5,)]
    ):
        again.equals(one.array(*shape), "The same seed must give the same waves.")
        two.require(np.all(two.array(*shape) != one.array(*shape)), "new draws", "Use rng.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: fourier_features
# points: [1, 2]

# %% [markdown]
# ### Exercise 11: The feature map
#
# Return the matrix $Z$ whose row $i$ is $z(x_i)$, so that $Z_{ij} = \sqrt{2/D}\,\cos(w_j \cdot x_i + \varphi_j)$.
# By Question 9, $ZZ^\top$ then estimates the Gram matrix. Read $D$ from the waves that you are given.
#
# *On paper first:* in one dimension, the frequencies $(\pi, 2\pi, 0)$ and the phases $(0, \pi, \pi/2)$
# send $x = 1$ to $\sqrt{2/3}\,(-1, -1, 0)$.
#
# <details><summary>Hint</summary>
#
# One matrix product gives every $w_j \cdot x_i$. Which axis of the result do the phases run along?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def fourier_features(X, W, phases):
    """Return the (n, D) features. X: (n, d). W: (D, d). phases: (D,)."""
    # BEGIN SOLUTION
    return np.sqrt(2 / len(W)) * np.cos(X @ W.T + phases)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(fourier_features, np):
    from mlcourse.checks import call

    W, phases = np.pi * np.array([[1.0], [2], [0]]), np.pi * np.array([0, 1, 0.5])
    result = call(fourier_features, X=np.array([[1.0]]), W=W, phases=phases)
    expected = [[-0.81649658, -0.81649658, 0]]
    result.diagnose([[-1, -1, 0]], expected, "The cosines are right. Now look at their scale.")
    result.equals(expected, "Print the three angles before you take their cosines.", atol=1e-6)


# %%
# HIDDEN
def test_matches_the_definition(fourier_features, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7111)
    for n, d, D in ((4, 3, 7), (6, 5, 2)):
        X, W, phases = rng.normal(size=(n, d)), rng.normal(size=(D, d)), rng.uniform(0, 6, D)
        result = call(fourier_features, X=X, W=W, phases=phases)
        result.equals(reference.fourier_features(X, W, phases), "Try unequal n, d and D.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: kernel_errors
# points: [1, 2]

# %% [markdown]
# ### Exercise 12: Measure the error
#
# Put the bound of Question 9 to the test. Each call of `features(D)` draws fresh waves and returns the
# `(n, D)` features of a fixed set of points, whose exact Gram matrix is `K`. For each $D$ in `sizes`,
# make $R$ = `repeats` calls, which give $Z_1, \dots, Z_R$, and compute the root-mean-square error over
# all the draws and all $n^2$ entries together:
#
# $$\text{error}(D) = \sqrt{\frac{1}{R\,n^2} \sum_{r=1}^R \sum_{i,j} \bigl(Z_r Z_r^\top - K\bigr)_{ij}^2}.$$
#
# *On paper first:* let $K$ be the $2 \times 2$ identity. If $Z$ is always all ones, the error is
# $\sqrt{1/2}$ for $D = 1$ and $\sqrt{5/2}$ for $D = 2$.
#
# <details><summary>Hint</summary>
#
# There is one square root for each $D$, and it comes last.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def kernel_errors(features, K, sizes, repeats):
    """Return the errors, one for each entry of sizes. features: D -> (n, D). K: (n, n)."""
    # BEGIN SOLUTION
    errors = []
    for D in sizes:
        draws = (features(D) for _ in range(repeats))
        errors.append(np.sqrt(np.mean([(Z @ Z.T - K) ** 2 for Z in draws])))
    return np.array(errors)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(kernel_errors, np):
    from mlcourse.checks import call

    def all_ones(D):
        return np.ones((2, D))

    result = call(kernel_errors, features=all_ones, K=np.eye(2), sizes=[1, 2], repeats=3)
    expected = [0.70710678, 1.58113883]
    result.diagnose([0.5, 2.5], expected, "These are the squares of the errors.")
    result.equals(expected, "Write out the four entries of the difference for D = 2.", atol=1e-6)


# %%
# HIDDEN
def test_pools_fresh_draws(kernel_errors, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7121)
    root, sizes = rng.normal(size=(4, 4)), [5, 2, 7]
    K, draws = root @ root.T, {D: rng.normal(size=(3, 4, D)) for D in sizes}
    calls = dict.fromkeys(sizes, 0)

    def features(D):
        calls[D] += 1
        return draws[D][(calls[D] - 1) % 3].copy()

    expected = [np.sqrt(np.mean((draws[D] @ draws[D].swapaxes(1, 2) - K) ** 2)) for D in sizes]
    result = call(kernel_errors, features=features, K=K, sizes=sizes, repeats=3)
    result.equals(expected, "Pool the squared errors of fresh draws.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The next cells run your error experiment on the 16 points, and then fit ridge regression on more and
# more features. One draw of the waves can be lucky, so the right-hand curves average 20 draws. The
# pictures below them show a single draw for each $D$.


# %%
def random_features(D, rng):
    """Draw D waves for the plane, and return their feature map."""
    W, phases = (np.asarray(part) for part in draw_waves(2, D, GAMMA_PLANE, rng))
    return lambda points: np.asarray(fourier_features(points, W, phases))


def fourier_model(D):
    """Return the score function of ridge regression on one fixed draw of D waves."""
    return feature_model(random_features(D, np.random.default_rng(3)))


# %%
if grader.ready("ridge_weights", "box_share", "draw_waves", "fourier_features", "kernel_errors"):
    wave_rng, feature_counts = np.random.default_rng(7), [2**power for power in range(1, 11)]
    gram_errors = kernel_errors(
        lambda D: random_features(D, wave_rng)(X_plane),
        rbf_kernel(X_plane, gamma=GAMMA_PLANE),
        feature_counts,
        20,
    )
    wave_fit, wave_safe = [], []
    for count in plots.progress(feature_counts, "Feature counts"):
        fits = [feature_model(random_features(count, wave_rng)) for _ in range(20)]
        wave_fit.append(np.mean([accuracy(f(X_plane), y_plane) for f in fits]))
        wave_safe.append(
            np.mean([box_share(f, X_plane, y_plane, EPS_PLANE, BOX_STEPS) for f in fits])
        )
    kernel_safe = box_share(kernel_model(GAMMA_PLANE), X_plane, y_plane, EPS_PLANE, BOX_STEPS)

    fig, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.9))
    left.loglog(feature_counts, gram_errors, "o-", label="measured")
    left.loglog(feature_counts, 2 / np.sqrt(feature_counts), "--", label="bound of Question 9")
    left.set(title="Error in the Gram matrix", xlabel="features D", ylabel="root-mean-square error")
    right.semilogx(feature_counts, wave_fit, "o-", label="points right")
    right.semilogx(feature_counts, wave_safe, "s-", label="boxes safe")
    right.axhline(kernel_safe, color=plots.GREY, ls="--", label="boxes safe, kernel ridge")
    right.set(title="Fit and safety, mean of 20 draws", xlabel="features D", ylabel="share")
    right.set_ylim(0, 1.05)
    left.legend()
    right.legend(loc="lower right")
    plt.show()

# %%
if grader.ready("ridge_weights", "box_share", "draw_waves", "fourier_features"):
    panels = {f"D = {D}": fourier_model(D) for D in (4, 16, 64, 256, 1024)}
    compare_boxes(panels | {"Kernel ridge": kernel_model(GAMMA_PLANE)}, columns=3)
    plt.show()

# %%
if grader.ready("ridge_weights", "box_share", "draw_waves", "fourier_features"):
    plots.slider(
        lambda D: compare_boxes({f"D = {D}": fourier_model(D)}, columns=1),
        "D",
        [2, 4, 8, 12, 16, 20, 24, 32, 64, 128, 256, 512, 1024],
        start=16,
    )

# %% [raw]
# # BEGIN QUESTION
# name: more_features
# manual: true
# points: 4
# rubric:
#   - {id: rate, points: 1, text: "The error falls like 1/√D, a slope of −1/2, below the bound; one more digit takes 100 times the features."}
#   - {id: few, points: 1, text: "With few features the model underfits: it gets some of the points themselves wrong."}
#   - {id: threshold, points: 1, text: "Near D = n = 16 it fits the points and is least safe, as it has no freedom left and needs large weights that swing the score. Safety is not monotone in D."}
#   - {id: many, points: 1, text: "For large D the Gram matrix, and with it the boundary and the share of safe boxes, approach those of kernel ridge, which itself cuts boxes."}

# %% [markdown]
# ### Question 13: Are more features safer?
#
# 1. Read the rate of convergence from the left-hand plot. How many times more features would divide
#    the error by ten?
# 2. Describe and explain the boundary for small $D$, for $D$ near the number of points, and for large
#    $D$. At which $D$ is the model least safe? Would enough features make every box safe?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. The error follows a line of slope $-\tfrac12$, at about half the bound: it is close to $1/\sqrt D$.
#    Dividing it by ten takes 100 times as many features.
# 2. With a few features the model has too few weights to match 16 labels. It underfits: the boundary shows
#    the stripes of its few waves, and some of the points themselves are wrong. Near
#    $D = 16$ there are just enough weights to fit every point, and no freedom is left over. The system
#    is badly conditioned, the weights are large, and the score swings steeply between the points. Here
#    the points are right but the share of safe boxes is lowest, so safety is not monotone in $D$. With
#    many more features there are many fits, and the ridge picks one with small weights. As
#    $ZZ^\top \to K$ the boundary settles on that of kernel ridge. So does the share of safe boxes:
#    more features reproduce kernel ridge, its unsafe boxes included.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. Nine orders of magnitude of γ
#
# So far $\gamma$ has been 20. It sets how far each example's influence reaches, so it should have a
# say in where the boundary runs. We now take it from $10^{-3}$ to $10^6$, much further than is
# sensible, and keep an eye on the arithmetic as well as on the pictures.

# %% [raw]
# # BEGIN QUESTION
# name: gamma_sweep
# points: [1, 1, 2]

# %% [markdown]
# ### Exercise 14: Sweep γ
#
# For each $\gamma$ in `gammas`, fit kernel ridge afresh, and record two numbers: its accuracy on the
# training points, and the share of the points `probes` at which it has no opinion, because its score
# $f(x) = \sum_i a_i k(x, x_i)$ is **exactly** 0. A tiny score is still an opinion.
#
# Use the two functions that you are handed. `kernel(A, B, gamma)` returns the matrix of $k$ between the
# rows of `A` and the rows of `B`, and `fit(K, y, lam)` returns the coefficients $a$.
#
# *On paper first:* let $k$ be 1 for points closer than $1/\gamma$ and 0 otherwise, and let `fit` return
# $a = y$. Put examples at $0, 1, 2$ with labels $+1, +1, -1$, and probes at $0.1, 0.5, 5, 20$. For
# $\gamma = 0.1$ the accuracy is $2/3$ and the share is $1/4$. For $\gamma = 4$ they are $1$ and $3/4$.
#
# <details><summary>Hint</summary>
#
# Each $\gamma$ needs two kernel matrices, and only one of them is square. The provided `accuracy` takes scores.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def gamma_sweep(kernel, fit, X, y, lam, gammas, probes):
    """Return (training accuracies, shares of zero scores), each with one entry per gamma.

    kernel: (A, B, gamma) -> (len(A), len(B)). fit: (K, y, lam) -> (n,).
    X: (n, d). y: (n,). probes: (m, d).
    """
    # BEGIN SOLUTION
    accuracies, silent = [], []
    for gamma in gammas:
        K = kernel(X, X, gamma)
        a = fit(K, y, lam)
        accuracies.append(accuracy(K @ a, y))
        silent.append(np.mean(kernel(probes, X, gamma) @ a == 0))
    return np.array(accuracies), np.array(silent)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(gamma_sweep, np):
    from mlcourse.checks import call

    def near(A, B, gamma):
        return 1.0 * (np.abs(np.asarray(A) - np.asarray(B).T) < 1 / gamma)

    def labels(K, y, lam):
        return 1.0 * np.asarray(y)

    X, y, probes = (
        np.array([[0.0], [1], [2]]),
        np.array([1, 1, -1]),
        np.array([[0.1], [0.5], [5], [20]]),
    )
    result = call(
        gamma_sweep, kernel=near, fit=labels, X=X, y=y, lam=0.5, gammas=[0.1, 4.0], probes=probes
    )
    accuracies, shares = result.parts(2)
    accuracies.equals([2 / 3, 1], "Print the three training scores for each gamma.")
    shares.equals([0.25, 0.75], "Print the four scores of the probes for each gamma.")


# %%
# HIDDEN
def test_refits_with_the_given_ridge(gamma_sweep, np):
    from mlcourse.checks import call, seeded

    def kernel(A, B, gamma):
        return 1 / (1 + gamma * np.abs(np.asarray(A)[:, None] - B).sum(axis=2))

    def fit(K, y, lam):
        return reference.ridge_weights(K, y, lam)

    rng = seeded(7141)
    X, y, probes = rng.uniform(size=(41, 2)), rng.choice([-1, 1], 41), rng.uniform(size=(3, 2))
    inputs = {
        "kernel": kernel,
        "fit": fit,
        "X": X,
        "y": y,
        "lam": 0.2,
        "gammas": [40.0, 0.3, 2.0, 0.8],
        "probes": probes,
    }
    expected = reference.gamma_sweep(*inputs.values())
    call(gamma_sweep, **inputs).equals(expected, "Check the training accuracies.")


# %%
# HIDDEN
def test_counts_exact_zeros_only(gamma_sweep, np):
    from mlcourse.checks import call, seeded

    def kernel(A, B, gamma):
        distance = np.abs(np.asarray(A)[:, None] - B).sum(axis=2)
        return np.where(gamma * distance < 1, 10 ** (-30 * np.minimum(gamma * distance, 1) ** 4), 0)

    def fit(K, y, lam):
        return np.asarray(y) / (lam + np.sum(K, axis=1))

    rng = seeded(7142)
    X, y, probes = rng.uniform(size=(19, 2)), rng.choice([-1, 1], 19), rng.uniform(size=(47, 2))
    inputs = {
        "kernel": kernel,
        "fit": fit,
        "X": X,
        "y": y,
        "lam": 0.3,
        "gammas": [0.3, 5.0, 9.0],
        "probes": probes,
    }
    expected = reference.gamma_sweep(*inputs.values())
    call(gamma_sweep, **inputs).equals(expected, "Check the shares of zero scores.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("ridge_weights", "box_share", "gamma_sweep"):
    gamma_grid = 10.0 ** np.arange(-3, 7)
    square = np.random.default_rng(0).uniform(size=(4000, 2))
    gamma_fit, gamma_zero = gamma_sweep(
        rbf_kernel, ridge_weights, X_plane, y_plane, LAM_PLANE, gamma_grid, square
    )
    gamma_safe = [
        box_share(kernel_model(value), X_plane, y_plane, EPS_PLANE, BOX_STEPS)
        for value in gamma_grid
    ]
    fig, ax = plt.subplots(figsize=(8.5, 3.8))
    ax.semilogx(gamma_grid, gamma_fit, "o-", label="points right")
    ax.semilogx(gamma_grid, gamma_safe, "s--", label="boxes safe")
    ax.semilogx(gamma_grid, gamma_zero, "^:", label="unit square with score 0")
    ax.set(title="Kernel ridge as γ grows", xlabel="γ", ylabel="share", xticks=gamma_grid)
    fig.legend(loc="outside right center")
    plt.show()

    shown = (1e-3, 1, 10, 1e3, 1e5, 1e6)
    compare_boxes({f"γ = {value:,.10g}": kernel_model(value) for value in shown}, columns=3)
    plt.show()

# %%
if grader.ready("ridge_weights", "box_share"):
    plots.slider(
        lambda gamma: compare_boxes({f"γ = {gamma:.3g}": kernel_model(gamma)}, columns=1),
        "γ",
        np.logspace(-3, 6, 19),
        start=100,
    )

# %% [raw]
# # BEGIN QUESTION
# name: reading_gamma
# manual: true
# points: 4
# syllabus: {ADV-5: "Explain kernel ridge from very small to very large γ, and tell its limit from floating-point underflow."}
# rubric:
#   - {id: small, points: 1, text: "Small γ means a wide kernel: the score is nearly affine, the boundary nearly straight, and the model underfits."}
#   - {id: large, points: 1, text: "For large γ, K tends to I, a is proportional to y and the closest example dominates the score: the nearest-neighbour rule, which here clears every box."}
#   - {id: underflow, points: 1, text: "The islands are underflow: beyond a radius of about √(745/γ) every kernel value is stored as 0. In exact arithmetic the nearest-neighbour boundary would remain."}
#   - {id: ties, points: 1, text: "A zero score predicts +1, hence the red sea. It is a tie and not safe for either label, so at γ = 10⁵ every box fails at its corners."}

# %% [markdown]
# ### Question 15: From a line to islands
#
# 1. Explain the shape of the boundary, and the training accuracy, at $\gamma = 10^{-3}$.
# 2. Which classical rule does the classifier approach as $\gamma$ grows? Argue from $K$, $a$ and $f$.
#    How does that rule fare on the boxes?
# 3. Would the islands at $\gamma = 10^5$ and $10^6$ appear in exact arithmetic? Predict their radius,
#    given that `np.exp(-t)` returns 0 from about $t = 745$. Explain the colour of the sea around them,
#    and why no box is safe.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. $\gamma$ is an *inverse* squared width, so this kernel is far wider than the square, and
#    $k(x, x_i) \approx 1 - \gamma\|x - x_i\|^2$. The score is then an affine function of $x$ plus
#    $-\gamma\|x\|^2\sum_i a_i$. The $a_i$ nearly cancel in that sum, and the ridge keeps the fit from
#    exploiting the tiny higher-order terms, so the boundary is nearly straight. No line separates these labels, and
#    only 10 of the 16 points are right.
# 2. As $\gamma$ grows $K \to I$, so $a \to y/(1 + \lambda)$ and $f(x)$ is nearly proportional to
#    $\sum_i y_i e^{-\gamma\|x - x_i\|^2}$. Relative to the term of the closest example, every other
#    term tends to 0, so the sign is that example's label. This is the nearest-neighbour rule. Its
#    boundary runs along perpendicular bisectors, and on these well-separated points it clears every box.
# 3. No: in exact arithmetic the picture would stay like the one at $10^3$. In floating point every term
#    underflows to 0 once $x$ is further than $\sqrt{745/\gamma}$ from all the examples, which is 0.086
#    for $10^5$ and 0.027 for $10^6$. Outside these discs the score is exactly 0, which predicts $+1$:
#    the sea is red, and the blue examples are left on islands. The corners of a box are
#    $0.08\sqrt2 \approx 0.113$ from its centre, outside the disc, so every box holds a tie. Even the red
#    boxes are right only by the grace of the tie rule, and we do not count that as safe.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 5. The attack on real digits
#
# Back to the post office. We take every 1 (label $-1$) and every 3 (label $+1$) from the official MNIST
# training and test sets. The budget is $\varepsilon = 0.1$ in the box: a tenth of the way from white to
# black. The victim is scikit-learn's logistic regression with $C = 1$, where a smaller $C$ means a
# stronger penalty on $\|\theta\|_2^2$.


# %%
def fit_logistic(X, y, C=1.0):
    """Return (theta, b) of an ordinary logistic regression."""
    model = LogisticRegression(C=C, max_iter=1000).fit(X, y)
    return model.coef_[0], model.intercept_[0]


# %%
train_pixels, y_train = datasets.mnist("train", negative=1, positive=3)
test_pixels, y_test = datasets.mnist("test", negative=1, positive=3)
digits = (train_pixels, y_train, test_pixels, y_test)
EPS = 0.1
print(f"{len(y_train):,} training images and {len(y_test):,} test images")

# %% [raw]
# # BEGIN QUESTION
# name: attack_experiment
# points: [1, 1, 1, 3]
# syllabus: {ADV-6: "Attack logistic regression on MNIST 1 against 3, and account for the clean, attacked and clipped accuracies."}

# %% [markdown]
# ### Exercise 16: Train, attack, measure
#
# Write the whole experiment, so that we can run it on any way of training a linear model.
#
# 1. The pixels arrive on a scale from 0 to 255. Convert that scale to $[0, 1]$, the units of
#    $\varepsilon$, in the same way for every image. Do not centre them.
# 2. Train with `theta, b = fit(X, y)`.
# 3. Perturb the **test** images. `attack(theta, b, X, y, eps)` returns perturbations, as in Exercise 2.
# 4. Return a dict with these six entries, and leave your inputs unchanged.
#
# | Key | Value |
# |---|---|
# | `"theta"`, `"b"` | The model |
# | `"images"` | The attacked test images, **not** clipped: our theory lets a pixel leave $[0, 1]$ |
# | `"clean"` | Accuracy on the untouched test images |
# | `"attacked"` | Accuracy on `"images"` |
# | `"clipped"` | Accuracy on those images after clipping each pixel to $[0, 1]$ |
#
# *On paper first:* let $\theta = (1, -1)$ and $b = 0.1$, and let a clumsy attacker subtract 0.5 from
# every first pixel. The raw images $(255, 0)$, $(102, 51)$, $(0, 0)$ with label $+1$ and $(0, 255)$ with
# label $-1$ give the accuracies $1$ (clean), $0.5$ (attacked) and $0.75$ (clipped).
#
# <details><summary>Hint</summary>
#
# One model is scored on three versions of the same test set. `np.clip` returns a new array.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def attack_experiment(fit, attack, train_pixels, y_train, test_pixels, y_test, eps):
    """Return a dict with the keys theta, b, images, clean, attacked and clipped.

    fit: (X, y) -> (theta, b). attack: (theta, b, X, y, eps) -> perturbations shaped like X.
    train_pixels: (n, d) and test_pixels: (m, d), from 0 to 255. y_train: (n,). y_test: (m,).
    """
    # BEGIN SOLUTION
    theta, b = fit(train_pixels / 255, y_train)
    originals = test_pixels / 255
    images = originals + attack(theta, b, originals, y_test, eps)
    versions = {"clean": originals, "attacked": images, "clipped": np.clip(images, 0, 1)}
    outcome = {key: accuracy(inputs @ theta + b, y_test) for key, inputs in versions.items()}
    return {"theta": theta, "b": b, "images": images, **outcome}
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(attack_experiment, np):
    from mlcourse.checks import call

    def fixed_model(X, y):
        return np.array([1.0, -1]), 0.1

    def clumsy(theta, b, X, y, eps, p=np.inf):
        return np.tile([-eps, 0.0], (len(X), 1))

    result = call(
        attack_experiment,
        fit=fixed_model,
        attack=clumsy,
        train_pixels=np.array([[255.0, 51], [51, 255]]),
        y_train=np.array([1, -1]),
        test_pixels=np.array([[255.0, 0], [102, 51], [0, 0], [0, 255]]),
        y_test=np.array([1, 1, 1, -1]),
        eps=0.5,
    )
    images = [[0.5, 0], [-0.1, 0.2], [-0.5, 0], [-0.5, 1]]
    advice = "Scale the test images, then perturb them. Do not clip."
    result.item("images").equals(images, advice, atol=1e-6)
    result.equals(
        {"clean": 1, "attacked": 0.5, "clipped": 0.75}, "Print the four scores behind it."
    )
    result.keeps_inputs()


# %%
def test_trains_on_the_scaled_training_images(attack_experiment, np):
    from mlcourse.checks import call

    def first_example(X, y):
        return np.array(X[0]), float(y[0])

    def harmless(theta, b, X, y, eps, p=np.inf):
        return np.zeros(np.shape(X))

    result = call(
        attack_experiment,
        fit=first_example,
        attack=harmless,
        train_pixels=np.array([[51.0, 204], [102, 0]]),
        y_train=np.array([-1, 1]),
        test_pixels=np.array([[255.0, 255], [0, 51], [0, 0]]),
        y_test=np.array([1, -1, -1]),
        eps=0.1,
    )
    advice = "This fit returns the first image and label that it is given. What did you give it?"
    result.equals({"theta": [0.2, 0.8], "b": -1}, advice, atol=1e-6)


# %%
# HIDDEN
def test_survivors_have_margins_beyond_reach(attack_experiment, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7161)
    theta = rng.uniform(0.5, 1.5, 4) * [1, -1, 1, -1]
    train, test = (rng.choice([0.0, 0, 40, 190, 255], (n, 4)) for n in (5, 151))
    scores = test / 255 @ theta + 0.23
    y_train, y_test = (
        np.array([1, -1, 1, 1, -1]),
        np.where(scores + rng.normal(0, 0.4, 151) > 0, 1, -1),
    )

    def fit(X, y):
        return theta.copy(), 0.23

    def attack(theta, b, X, y, eps, p=np.inf):
        return reference.worst_perturbation(theta, b, X, y, eps, p)

    data = {"train_pixels": train, "y_train": y_train, "test_pixels": test, "y_test": y_test}
    result = call(attack_experiment, fit=fit, attack=attack, **data, eps=0.15)
    survivors = np.mean(y_test * scores > 0.15 * np.abs(theta).sum())
    result.item("attacked").equals(survivors, "Compare the margins with the reach of the attack.")


# %%
# HIDDEN
def test_reports_the_whole_experiment(attack_experiment, np):
    from mlcourse.checks import call, seeded

    def fit(X, y):
        theta = np.asarray(y) @ X / len(X)
        return theta, -float(np.mean(X @ theta))

    def attack(theta, b, X, y, eps, p=np.inf):
        move = reference.worst_perturbation(theta, b, X, y, eps, p)
        return move * (1 - 0.2 * np.cos(X + b) ** 2)  # Depends on every argument.

    rng = seeded(7162)
    train, test = (rng.choice([0.0, 0, 30, 220, 251], (n, 5)) for n in (60, 203))
    y_train, y_test = (
        np.where(P @ [2, -1, 1, -2, 1] + rng.normal(0, 150, len(P)) > 100, 1, -1)
        for P in (train, test)
    )
    data = {"train_pixels": train, "y_train": y_train, "test_pixels": test, "y_test": y_test}
    result = call(attack_experiment, fit=fit, attack=attack, **data, eps=0.3)
    expected = reference.attack_experiment(fit, attack, *data.values(), 0.3)
    result.equals(expected, "Check each entry.", atol=1e-6)  # Pixels in float32 are right too.
    result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION


# %% [markdown]
# Here is your attack on the real thing. The grey scale runs from $-\varepsilon$ to $1 + \varepsilon$, so
# that every change shows and blank paper looks slightly grey. Can you still read the digits?


# %%
def report(name, run):
    """Print the three accuracies of an attack experiment."""
    figures = (f"{run[key]:.1%} {key}" for key in ("clean", "attacked", "clipped"))
    print(f"{name}: {', '.join(figures)}")


def show_attack(run, eps):
    """Show six test digits before and after the attack on a model, with its verdicts."""
    chosen = np.concatenate([np.flatnonzero(y_test == label)[:3] for label in (-1, 1)])
    before = X_test[chosen]
    after = before + worst_perturbation(run["theta"], run["b"], before, y_test[chosen], eps)
    fig, axes = plt.subplots(2, 6, figsize=(9.5, 3.9))
    for row, images, name in zip(axes, (before, after), ("clean", "attacked")):
        row[0].set_ylabel(name)
        for ax, image in zip(row, images):
            belief = expit(np.inner(image, run["theta"]) + run["b"])
            plots.digit(
                ax, image, f"{3 if belief >= 0.5 else 1} ({max(belief, 1 - belief):.0%} sure)"
            )
            ax.images[0].set_clim(-eps, 1 + eps)
    fig.suptitle(f"What the model reads, before and after an attack with ε = {eps:.2f}")


# %%
if grader.ready("worst_perturbation", "attack_experiment"):
    X_train, X_test = (
        np.interp(pixels, (0, 255), (0, 1)) for pixels in (train_pixels, test_pixels)
    )
    ordinary = attack_experiment(fit_logistic, worst_perturbation, *digits, EPS)
    report("Logistic regression", ordinary)
    show_attack(ordinary, EPS)
    plt.show()

# %%
if grader.ready("worst_perturbation", "attack_experiment"):
    plots.slider(lambda eps: show_attack(ordinary, eps), "ε", np.linspace(0, 0.2, 21), start=0.04)

# %% [markdown]
# To see where those numbers come from, here are the clean margins of the test images, and the same
# experiment for other values of $C$. The slider redraws the histogram for each of them.


# %%
def draw_margins(ax, run, C):
    """Draw a histogram of a model's clean test margins. Return them, and the dashed line's place."""
    margins = y_test * (np.inner(X_test, run["theta"]) + run["b"])
    line = EPS * np.linalg.norm(run["theta"], 1)
    ax.hist(margins, bins=50, label="test images")
    ax.axvline(0, color="black", label="the boundary")
    ax.axvline(line, color=plots.RED, ls="--", label=f"ε‖θ‖₁ = {line:.1f}")
    ax.set(title=f"Margins before the attack, C = {C:g}", xlabel="margin", ylabel="images")
    ax.legend()
    return margins, line


# %%
if grader.ready("worst_perturbation", "attack_experiment"):
    C_grid, C_runs = 10.0 ** np.arange(-3, 3), []
    for C in plots.progress(C_grid, "Values of C"):
        run = attack_experiment(
            lambda X, y, C=C: fit_logistic(X, y, C), worst_perturbation, *digits, EPS
        )
        C_runs.append({key: value for key, value in run.items() if key != "images"})

    fig, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.9))
    clean_margins, threshold = draw_margins(left, ordinary, 1)
    for key, style in (("clean", "o-"), ("attacked", "s-"), ("clipped", "^--")):
        right.semilogx(C_grid, [run[key] for run in C_runs], style, label=key)
    right.set(title="One attack, six recipes", xlabel="C", ylabel="test accuracy")
    right.legend()
    plt.show()

# %%
if grader.ready("worst_perturbation", "attack_experiment"):
    run_at = dict(zip(C_grid, C_runs))
    plots.slider(lambda C: draw_margins(plt.subplots()[1], run_at[C], C), "C", C_grid, start=0.01)

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_attack
# manual: true
# points: 4
# rubric:
#   - {id: histogram, points: 1, text: "Every margin drops by ε‖θ‖₁, so the attacked accuracy, about 6 %, is the share of the histogram to the right of the dashed line."}
#   - {id: clipping_helps, points: 1, text: "Many pixels are already 0 or 1 and cannot move outwards, so clipping takes part of the attack away (about 34 %)."}
#   - {id: clipping_exact, points: 1, text: "Valid images within the budget still form a box, so each pixel goes to the harmful end of its own interval, which is what clipping gives."}
#   - {id: recipe, points: 1, text: "The figure belongs to C = 1: it ranges from about 0 to 86 % with C while clean accuracy stays near 99 %."}

# %% [markdown]
# ### Question 17: What the numbers mean
#
# 1. Report the clean and attacked accuracies. How can the second be read off the histogram, and why?
# 2. Why does clipping help the model? Could a cleverer attacker, who must also keep every pixel in
#    $[0, 1]$, do better than to attack first and clip afterwards? Justify your answer.
# 3. A report quotes your figure as "the accuracy of logistic regression under attack". What is missing?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. The accuracy falls from 99.7 % to about 6 %. The attack lowers every margin by the same amount,
#    $\varepsilon\|\theta\|_1 \approx 20$, so (ties apart) an image survives exactly when its clean margin
#    is larger than that. The attacked accuracy is the share of the histogram to the right of the dashed
#    line. A typical margin is only about 8.
# 2. Most pixels are blank, and wherever the attack would make one lighter still, or make full ink
#    darker, clipping undoes the change. The accuracy recovers to about 34 %. No attacker can do better.
#    With both constraints, $\delta_j$ ranges over the interval
#    $[\max(-\varepsilon, -x_j), \min(\varepsilon, 1 - x_j)]$, independently of the other coordinates. The
#    margin is linear in $\delta_j$, so it is smallest at the end of the interval that lies in the
#    direction $-y\operatorname{sign}(\theta_j)$, and clipping lands on just that end.
# 3. The recipe, above all the regularisation (and also $\varepsilon$, the pixel scale and whether images
#    were clipped). From $C = 100$ to $C = 0.001$ the attacked accuracy rises from about 0 to 86 %, while
#    the clean accuracy stays near 99 % and gives no warning. A weak penalty lets large weights grow on
#    pixels that say little about the digit, and each adds to $\|\theta\|_1$ more than to the margins.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 6. Would a kernel have saved us?
#
# The post office blames the straight boundary, and proposes to switch to kernel ridge. We train it
# on the first 2,000 training images (the Gram matrix of all of them would take 1.3 GB), with the RBF
# kernel, $\gamma = 0.01$ and $\lambda = 0.1$. Two attackers will try it: one who has not heard of the
# switch, and one who has.

# %% [raw]
# # BEGIN QUESTION
# name: transfer_experiment
# points: [1, 1, 2]
# syllabus: {ADV-7: "Test whether the linear attack transfers to kernel ridge, and see why surviving it is not robustness."}

# %% [markdown]
# ### Exercise 18: Does the attack transfer?
#
# An attack *transfers* if images made to fool one model also fool another. Fit kernel ridge to the
# labels $\pm1$ of the training set. Return its coefficients $a$, its accuracy on `X_test`, and its
# accuracy on `X_attacked`: the same images, as perturbed for the linear model. Use them as they are.
#
# All images are already scaled. `kernel(A, B)` now has its $\gamma$ built in, and `fit` is as in
# Exercise 14.
#
# *On paper first:* take $k(x, x') = xx'$, examples at $1$ and $-1$ with labels $+1$ and $-1$, and
# $a = (0.25, -0.25)$. The test points $2, 0.4, -1, -3$ with labels $+1, +1, -1, -1$ are all right. Moved
# to $1.5, -0.1, -0.5, -2.5$, three of the four are.
#
# <details><summary>Hint</summary>
#
# Fit once. In both evaluations, the score compares the new images with the *training* images.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def transfer_experiment(kernel, fit, X_train, y_train, lam, X_test, X_attacked, y_test):
    """Return (a, clean accuracy, attacked accuracy).

    kernel: (A, B) -> (len(A), len(B)). fit: (K, y, lam) -> (n,).
    X_train: (n, d). y_train: (n,). X_test and X_attacked: (m, d). y_test: (m,).
    """
    # BEGIN SOLUTION
    a = fit(kernel(X_train, X_train), y_train, lam)
    before = accuracy(kernel(X_test, X_train) @ a, y_test)
    after = accuracy(kernel(X_attacked, X_train) @ a, y_test)
    return a, before, after
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(transfer_experiment, np):
    from mlcourse.checks import call

    def product(A, B):
        return np.outer(A, B)

    def quarter_of_the_labels(K, y, lam):
        return np.asarray(y) / 4

    result = call(
        transfer_experiment,
        kernel=product,
        fit=quarter_of_the_labels,
        X_train=np.array([[1.0], [-1]]),
        y_train=np.array([1, -1]),
        lam=2.0,
        X_test=np.array([[2], [0.4], [-1], [-3]]),
        X_attacked=np.array([[1.5], [-0.1], [-0.5], [-2.5]]),
        y_test=np.array([1, 1, -1, -1]),
    )
    a, clean, attacked = result.parts(3)
    a.equals([0.25, -0.25], "Return what fit gives for the training labels, -1 and +1.")
    clean.equals(1, "The scores should be 1, 0.2, -0.5 and -1.5. Which of them predict +1?")
    attacked.equals(0.75, "Score X_attacked as it is, with the same coefficients.")


# %%
# HIDDEN
def test_a_zero_score_predicts_plus_one(transfer_experiment, np):
    from mlcourse.checks import call

    def kernel(A, B):
        return np.maximum(0, 1 - np.abs(np.asarray(A) - np.asarray(B).T))

    def fit(K, y, lam):
        return np.asarray(y) / (1 + lam)

    result = call(
        transfer_experiment,
        kernel=kernel,
        fit=fit,
        X_train=np.array([[0.0], [3], [6]]),
        y_train=np.array([1, -1, -1]),
        lam=1.5,
        X_test=np.array([[0.5], [1.5], [3.2], [-0.4], [4.5], [6.1], [-2]]),
        X_attacked=np.array([[1.3], [2.3], [2.4], [-1.2], [4.4], [7.1], [-1.1]]),
        y_test=np.array([1, 1, -1, 1, -1, -1, 1]),
    )
    result.equals(([0.4, -0.4, -0.4], 6 / 7, 4 / 7), "Predict +1 from a score of 0 upwards.")


# %%
# HIDDEN
def test_scores_the_given_images(transfer_experiment, np):
    from mlcourse.checks import call, seeded

    def kernel(A, B):
        return (1 + np.inner(A, B)) ** 2 / 4

    def fit(K, y, lam):
        return reference.ridge_weights(K, y, lam)

    rng = seeded(7181)
    train, test = rng.normal(size=(25, 3)), rng.normal(size=(211, 3))
    y_train, y_test = (np.where(P[:, 0] + P[:, 1] * P[:, 2] > 0.2, 1, -1) for P in (train, test))
    moved = test + rng.choice([-0.7, 0.7], test.shape)
    inputs = {"kernel": kernel, "fit": fit, "X_train": train, "y_train": y_train, "lam": 0.6}
    inputs |= {"X_test": test, "X_attacked": moved, "y_test": y_test}
    expected = reference.transfer_experiment(*inputs.values())
    call(transfer_experiment, **inputs).equals(expected, "Fit once, score twice.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: score_gradients
# points: [1, 2]

# %% [markdown]
# ### Exercise 19: Aim at the kernel machine
#
# The second attacker knows the new score, $f(x) = \sum_i a_i \exp(-\gamma\|x - x_i\|_2^2)$. It is not
# linear, but near an image it nearly is: $f(x + \delta) \approx f(x) + \nabla f(x) \cdot \delta$. So the
# attack of Exercise 2 applies, with $\nabla f(x)$ in the place of $\theta$.
#
# Differentiate $f$ with respect to $x$, and return its gradient at each row of `X`. You are given the
# kernel values: `K[r, i]` is $k$ between row `r` of `X` and row `i` of `X_train`. At full size an
# `(m, n, d)` array would take 27 GB, so do not build one.
#
# *On paper first:* one example at the origin with $a_1 = 3$ and $\gamma = 0.5$ gives, at $x = (1, 0)$,
# the gradient $(-3e^{-1/2}, 0) \approx (-1.8196, 0)$.
#
# <details><summary>Hint</summary>
#
# Differentiate a single term, and look for $k$ itself in the result. A loop over the rows of `X` is acceptable; splitting the sum in two avoids it and is much faster.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def score_gradients(K, a, X_train, X, gamma):
    """Return the (m, d) gradients of the score. K: (m, n). a: (n,). X_train: (n, d). X: (m, d)."""
    # BEGIN SOLUTION
    pull = K * a
    return 2 * gamma * (pull @ X_train - pull.sum(axis=1, keepdims=True) * X)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(score_gradients, np):
    from mlcourse.checks import call

    K, a, X = np.array([[0.6065306597]]), np.array([3.0]), np.array([[1.0, 0]])
    result = call(score_gradients, K=K, a=a, X_train=np.zeros((1, 2)), X=X, gamma=0.5)
    expected = [[-1.8195919791, 0]]
    advice = "Only the sign differs. Does a bump rise or fall as you walk away from its centre?"
    result.diagnose([[1.8195919791, 0]], expected, advice)
    result.equals(expected, "Apply the chain rule to the single term.", atol=1e-6)


# %%
# HIDDEN
def test_matches_central_differences(score_gradients, np, rbf_kernel):
    from mlcourse.checks import call, seeded

    rng = seeded(7191)
    a, X_train, X = rng.normal(size=5), rng.normal(size=(5, 3)), rng.normal(size=(4, 3))
    shifts = np.vstack([np.zeros(3), 1e-5 * np.eye(3), -1e-5 * np.eye(3)])
    K = rbf_kernel((X + shifts[:, None]).reshape(-1, 3), X_train, gamma=0.3).reshape(7, 4, 5)
    slopes = ((K[1:4] - K[4:]) @ a).T / 2e-5
    result = call(score_gradients, K=K[0], a=a, X_train=X_train, X=X, gamma=0.3)
    result.equals(slopes, "Compare with central differences.", rtol=1e-6, atol=1e-7)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready(
    "worst_perturbation",
    "ridge_weights",
    "attack_experiment",
    "transfer_experiment",
    "score_gradients",
):
    X_small, y_small = X_train[:2000], y_train[:2000]
    a_digits, kernel_clean, kernel_transferred = transfer_experiment(
        lambda A, B: rbf_kernel(A, B, gamma=0.01),
        ridge_weights,
        X_small,
        y_small,
        0.1,
        X_test,
        np.asarray(ordinary["images"]),
        y_test,
    )
    aimed = X_test.copy()
    for batch in plots.progress(np.array_split(np.arange(len(X_test)), 60), "Aiming"):
        K_batch = rbf_kernel(X_test[batch], X_small, gamma=0.01)
        slopes = score_gradients(K_batch, np.asarray(a_digits), X_small, X_test[batch], 0.01)
        for i, slope in zip(batch, np.asarray(slopes)):
            aimed[i] += worst_perturbation(slope, 0.0, X_test[[i]], y_test[[i]], EPS)[0]
    kernel_aimed = accuracy(np.inner(rbf_kernel(aimed, X_small, gamma=0.01), a_digits), y_test)

    alignment = np.sign((aimed - X_test) * (ordinary["images"] - X_test))
    opposed = np.mean(alignment[alignment != 0] < 0)
    print(f"Of the pixels that both attacks move, {opposed:.0%} go in opposite directions.")

    fig, axes = plt.subplots(1, 3, figsize=(12, 3.5), width_ratios=[1.5, 1, 1])
    bars = axes[0].bar(
        ["clean", "aimed at the\nlinear model", "aimed at\nkernel ridge"],
        [kernel_clean, kernel_transferred, kernel_aimed],
    )
    axes[0].bar_label(bars, fmt="{:.1%}")
    axes[0].set(
        title="Kernel ridge, ε = 0.1", xlabel="test images", ylabel="accuracy", ylim=(0, 1.1)
    )
    three = np.flatnonzero(y_test == 1)[0]
    for ax, images, name in zip(
        axes[1:], (ordinary["images"], aimed), ("the linear model", "kernel ridge")
    ):
        change = (images[three] - X_test[three]).reshape(28, 28)
        plots.signed_image(ax, change, f"Attack on a 3, made for\n{name}", "change in pixel")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: judging_the_switch
# manual: true
# points: 3
# rubric:
#   - {id: transfer, points: 1, text: "The attack barely transfers (about 97 %), since it follows the linear model's weights and not the kernel model's gradient."}
#   - {id: direct, points: 1, text: "The model is not robust: with the same budget, an attack aimed at it takes it below 50 %."}
#   - {id: bound, points: 1, text: "Any one attack gives only an upper bound on worst-case accuracy. For the linear model the attack is provably optimal, so its figure is exact."}

# %% [markdown]
# ### Question 20: Is the new model safe?
#
# 1. How well does the linear attack transfer? Use the two perturbations to suggest why.
# 2. On the strength of the middle bar, the post office wants to announce that its new model is robust.
#    What do you tell them?
# 3. The *worst-case accuracy* is the share of test images that are classified correctly on their whole
#    box. What do your experiments establish about it for kernel ridge, and for the linear model?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. Hardly at all: kernel ridge goes from 99.9 % to about 97 % on images that left the linear model at
#    6 %. The first perturbation follows the signs of the linear weights, which are partly accidents of
#    that fit, and the second follows the kernel model's gradient. They are alike in the centre, but have
#    opposite signs on many other pixels. There the old attack spends its budget on *helping* kernel
#    ridge, so much of its effect cancels.
# 2. The middle bar shows only that one attack, made for another model, fails; it would also move with
#    $\gamma$, the training size and the source model. With the same budget, a single step along the
#    model's own gradient brings it below 50 %, worse than a coin. It is not robust.
# 3. An attack that succeeds proves that a box holds an error, but one that fails proves nothing. So the
#    worst-case accuracy of kernel ridge is *at most* the third bar, and a better attack might find it
#    lower. For the linear model, Question 1 proves that the attack is the worst possible, so its 6 % is
#    the worst-case accuracy exactly.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 7. Training for the worst
#
# We have tried another model. Now we keep the linear one and change the objective. *Robust training*
# minimises the robust loss $L_\varepsilon$ of Question 3, for the box. In general that is a minimisation
# with a maximisation inside it. For a linear model you have already done the inner part.
#
# One obstacle remains: $L_\varepsilon$ has kinks, like the hinge loss of Lesson 3. As there, we step
# along a *subgradient*. A subgradient of a convex function $F$ at $u$ is any vector $g$ such that
# $F(v) \ge F(u) + g \cdot (v - u)$ for all $v$. Where $F$ is differentiable, the gradient is the only one.

# %% [raw]
# # BEGIN QUESTION
# name: robust_derivative
# manual: true
# points: 4
# rubric:
#   - {id: convex, points: 1, text: "Convexity: a maximum of convex functions, or a convex increasing function of a convex one, averaged."}
#   - {id: theta, points: 1.5, text: "With sᵢ = σ(−yᵢ(θ·xᵢ + b) + ε‖θ‖₁), the gradient in θ is the mean of sᵢ(ε sign(θ) − yᵢ xᵢ), by the chain rule."}
#   - {id: intercept, points: 0.5, text: "The derivative in b is the mean of −sᵢ yᵢ."}
#   - {id: kink, points: 1, text: "Where θⱼ = 0, any number in [−1, 1] may stand for sign(θⱼ)."}

# %% [markdown]
# ### Question 21: A subgradient of the robust loss
#
# 1. Show that $L_\varepsilon$ is convex in $(\theta, b)$.
# 2. Derive its gradient in $\theta$ and its derivative in $b$ at a point where no $\theta_j$ is 0. Write
#    them with $\sigma(s) = 1/(1 + e^{-s})$.
# 3. Which choices turn your formula into a subgradient where some $\theta_j = 0$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Let $u_i = -y_i(\theta \cdot x_i + b) + \varepsilon\|\theta\|_1$ and $h(u) = \ln(1 + e^u)$, so that
# $L_\varepsilon = \frac1n\sum_i h(u_i)$.
#
# 1. Each $u_i$ is an affine function plus a non-negative multiple of a norm, and so is convex. Since
#    $h' = \sigma$ is positive and increasing, $h$ is increasing and convex. An increasing convex
#    function of a convex function is convex, and so is a mean of such functions.
# 2. Put $s_i = \sigma(u_i)$. Away from zero weights, $\|\theta\|_1$ has the gradient
#    $\operatorname{sign}(\theta)$, and the chain rule gives
#
#    $$\nabla_\theta L_\varepsilon = \frac1n\sum_i s_i\bigl(\varepsilon\operatorname{sign}(\theta) - y_i x_i\bigr),
#    \qquad \frac{\partial L_\varepsilon}{\partial b} = -\frac1n\sum_i s_i y_i.$$
#
#    This is the ordinary logistic gradient at the attacked points $x_i + \delta_i^*$.
# 3. We have $|t| \ge ct$ for all $t$ exactly when $c \in [-1, 1]$, so any such $c$ may stand for
#    $\operatorname{sign}(\theta_j)$ when $\theta_j = 0$; NumPy's choice of 0 will do. The bracket,
#    together with $-y_i$ for $b$, is then a subgradient $g_i$ of $u_i$. After any move $\Delta$ of the
#    parameters, $h(u_i') \ge h(u_i) + s_i(u_i' - u_i) \ge h(u_i) + s_i\,g_i \cdot \Delta$, because $h$ is
#    convex and $s_i > 0$. Averaging over $i$ gives the subgradient inequality.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: robust_subgradient
# points: [1, 2, 1, 1]

# %% [markdown]
# ### Exercise 22: The subgradient in code
#
# Implement your answer, for the **mean** loss $L_\varepsilon$ and the box. Where a weight is 0, any valid
# subgradient is accepted. Scores may again reach $\pm1000$; `expit` is a safe $\sigma$. Training
# will call this 400 times on 12,873 images, so a Python loop over the examples will try your patience.
#
# *On paper first:* take $\theta = (2, -1)$, $b = -0.4$, $\varepsilon = 0.2$ and the one example
# $x = (1, 1)$ with $y = +1$. Its worst margin is 0. The gradient is $(-0.4, -0.6)$ in $\theta$ and $-0.5$
# in $b$.
#
# <details><summary>Hint</summary>
#
# Compute one weight per example first. To check the result, nudge one parameter by $\pm10^{-5}$ and watch your `robust_loss`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def robust_subgradient(theta, b, X, y, eps):
    """Return (g_theta, g_b): a (d,) array and a number. theta: (d,). X: (n, d). y: (n,)."""
    # BEGIN SOLUTION
    s = expit(eps * np.abs(theta).sum() - y * (X @ theta + b))
    g_theta = eps * np.sign(theta) * s.mean() - (s * y) @ X / len(y)
    return g_theta, -np.mean(s * y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(robust_subgradient, np):
    from mlcourse.checks import call

    theta, X, y = np.array([2.0, -1]), np.array([[1.0, 1]]), np.array([1])
    g_theta, g_b = call(robust_subgradient, theta=theta, b=-0.4, X=X, y=y, eps=0.2).parts(2)
    g_theta.diagnose(
        [-0.5, -0.5], [-0.4, -0.6], "Theta occurs twice in the loss. Did you differentiate both?"
    )
    g_theta.equals([-0.4, -0.6], "Compare with central differences of robust_loss.")
    g_b.equals(-0.5, "Compare with a central difference of robust_loss in b.")


# %%
# HIDDEN
def test_matches_central_differences(robust_subgradient, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7221)
    theta, X = rng.uniform(0.3, 1.5, 3) * [1, -1, -1], rng.normal(size=(7, 3))
    y, point = np.array([1, -1, -1, 1, -1, -1, -1]), np.append(theta, 0.6)

    def loss(v):
        return reference.robust_loss(v[:3], v[3], X, y, 0.35)

    slopes = np.array([loss(point + h) - loss(point - h) for h in 1e-5 * np.eye(4)]) / 2e-5
    result = call(robust_subgradient, theta=theta, b=0.6, X=X, y=y, eps=0.35)
    result.equals((slopes[:3], slopes[3]), "Compare with differences.", rtol=1e-6, atol=1e-8)


# %%
# HIDDEN
def test_is_a_subgradient_at_a_kink(robust_subgradient, np):
    from mlcourse.checks import call, seeded

    rng = seeded(7222)
    theta, X = rng.uniform(0.3, 1.5, 4) * [0, -1, 0, 1], rng.normal(size=(6, 4))
    y = np.array([1, 1, -1, 1, -1, 1])
    result = call(robust_subgradient, theta=theta, b=-0.9, X=X, y=y, eps=0.25)
    g_theta, g_b = result.parts(2)
    (low, slope_b), (high, _) = (
        reference.robust_subgradient(theta + side, -0.9, X, y, 0.25) for side in (-1e-12, 1e-12)
    )
    got = g_theta.array(4)
    result.require(
        np.all((low - 1e-8 <= got) & (got <= high + 1e-8)), "a subgradient", "Try zeros."
    )
    g_b.equals(slope_b, "Check the intercept.")


# %%
# HIDDEN
def test_is_exact_at_huge_scores(robust_subgradient, np):
    from mlcourse.checks import call, seeded

    theta = seeded(7223).uniform(1, 2, 2) * [1000, -30]
    X, y = (
        np.array([[1.5, 0.2], [-1.4, 1], [1.3, -1], [-1.2, 0], [0, 2]]),
        np.array([1, 1, -1, -1, -1]),
    )
    result = call(robust_subgradient, theta=theta, b=4.0, X=X, y=y, eps=0.15)
    result.equals(reference.robust_subgradient(theta, 4.0, X, y, 0.15), "Try scores of 1000.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: robust_train
# points: [1, 2, 1]
# syllabus: {ADV-8: "Train a robust linear classifier by subgradient descent, and evaluate it under a new attack."}

# %% [markdown]
# ### Exercise 23: Robust training
#
# Start from $\theta = 0$ and $b = 0$, and take `steps` steps of the constant size $\eta$:
#
# $$\theta \leftarrow \theta - \eta\, g_\theta, \qquad b \leftarrow b - \eta\, g_b.$$
#
# In each step, both parts come from one call of `subgradient(theta, b, X, y, eps)`, on all the examples.
# Return the **last** iterate.
#
# *On paper first:* suppose that $d = 1$ and that `subgradient` returns $g_\theta = \theta - 1$ and
# $g_b = b + 2$. With $\eta = 0.5$, two steps lead to $\theta = 0.75$ and $b = -1.5$.
#
# <details><summary>Hint</summary>
#
# The number of weights is the number of columns of `X`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def robust_train(subgradient, X, y, eps, eta, steps):
    """Return (theta, b). subgradient: (theta, b, X, y, eps) -> (g_theta, g_b). X: (n, d). y: (n,)."""
    # BEGIN SOLUTION
    theta, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        g_theta, g_b = subgradient(theta, b, X, y, eps)
        theta, b = theta - eta * g_theta, b - eta * g_b
    return theta, b
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(robust_train, np):
    from mlcourse.checks import call

    def bowl(theta, b, X, y, eps):
        return np.asarray(theta) - 1.0, b + 2.0

    X, y = np.array([[1.0], [2], [3]]), np.array([1, -1, 1])
    result = call(robust_train, subgradient=bowl, X=X, y=y, eps=0.1, eta=0.5, steps=2)
    result.diagnose(([0.5], -1), ([0.75], -1.5), "That is where the first step ends.")
    result.equals(([0.75], -1.5), "Print theta and b after each step.")


# %%
# HIDDEN
def test_follows_the_subgradient(robust_train, np):
    from mlcourse.checks import call, seeded

    def subgradient(theta, b, X, y, eps):
        return reference.robust_subgradient(theta, b, X, y, eps)

    X, y = seeded(7231).normal(size=(7, 3)), np.array([1, -1, -1, 1, -1, -1, -1])
    result = call(robust_train, subgradient=subgradient, X=X, y=y, eps=0.3, eta=0.8, steps=5)
    result.equals(reference.robust_train(subgradient, X, y, 0.3, 0.8, 5), "Compare each iterate.")


# %%
# HIDDEN
def test_returns_the_last_iterate_of_any_rule(robust_train, np):
    from mlcourse.checks import call, seeded

    def spiral(theta, b, X, y, eps):
        return np.asarray(theta) + b + np.asarray(y) @ X, b - np.sum(theta) + eps

    X, y = seeded(7232).normal(size=(3, 4)), np.array([1, -1, 1])
    result = call(robust_train, subgradient=spiral, X=X, y=y, eps=0.7, eta=1.3, steps=3)
    result.equals(reference.robust_train(spiral, X, y, 0.7, 1.3, 3), "Use the given subgradient.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now for the rematch. Your experiment of Exercise 16 runs unchanged, with robust training (400 steps,
# $\eta = 0.3$) as its `fit`, and so attacks the new weights afresh.


# %%
def fit_robust(X, y, history, eta=0.3, steps=400):
    """Run your robust training with a progress bar, and note the loss at each step in `history`."""
    ticks = iter(plots.progress(range(steps), "Robust training"))

    def watched(theta, b, X, y, eps):
        next(ticks, None)
        history.append(robust_loss(theta, b, X, y, eps))
        g_theta, g_b = robust_subgradient(theta, b, X, y, eps)
        return np.asarray(g_theta), g_b

    theta, b = robust_train(watched, X, y, EPS, eta, steps)
    next(ticks, None)
    return np.asarray(theta), b


def accuracy_under_attack(victim, source, eps):
    """Return the test accuracy of the model `victim` on images made to fool the model `source`."""
    moves = worst_perturbation(source["theta"], source["b"], X_test, y_test, eps)
    return accuracy(np.inner(X_test + moves, victim["theta"]) + victim["b"], y_test)


# %%
if grader.ready(
    "worst_perturbation", "robust_loss", "attack_experiment", "robust_subgradient", "robust_train"
):
    loss_history = []
    robust = attack_experiment(
        lambda X, y: fit_robust(X, y, loss_history), worst_perturbation, *digits, EPS
    )
    report("Ordinary training", ordinary)
    report("Robust training", robust)
    weight_sizes = np.abs(robust["theta"])
    tiny = (weight_sizes > 0) & (weight_sizes < 0.01)
    print(f"Robust weights: {sum(weight_sizes == 0)} are 0, and {sum(tiny)} more are below 0.01.")

    fig, axes = plt.subplots(2, 2, figsize=(10.5, 8))
    for ax, run, name in zip(axes[0], (ordinary, robust), ("Ordinary", "Robust")):
        typical = np.median(y_test * (np.inner(X_test, run["theta"]) + run["b"]))
        facts = f"‖θ‖₁ = {np.linalg.norm(run['theta'], 1):.0f}, median margin {typical:.1f}"
        plots.signed_image(ax, np.reshape(run["theta"], (28, 28)), f"{name} weights\n{facts}")
    left, right = axes[1]
    left.semilogx(np.arange(1, len(loss_history) + 1), loss_history)
    left.set(
        title="Subgradient descent", xlabel="step", ylabel="robust training loss before the step"
    )
    budgets = np.linspace(0, 0.3, 16)
    for victim, source, style, name in (
        (ordinary, ordinary, "o-", "ordinary model, its own attack"),
        (robust, robust, "s-", "robust model, its own attack"),
        (robust, ordinary, "^--", "robust model, the old attack"),
    ):
        curve = [accuracy_under_attack(victim, source, budget) for budget in budgets]
        right.plot(budgets, curve, style, markersize=4, label=name)
    right.axvline(EPS, color=plots.GREY, ls=":", label="the budget in training")
    right.set(title="The rematch", xlabel="attacker's budget ε", ylabel="test accuracy")
    fig.legend(loc="outside lower right", ncols=2, fontsize=9)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: the_verdict
# manual: true
# points: 3
# rubric:
#   - {id: result, points: 1, text: "Reports about 99 % clean and 94 to 95 % under a new attack on the new weights, and rejects the old attack's higher figure as not the worst case."}
#   - {id: weights, points: 1, text: "The weight is concentrated on a few telling pixels, so ε‖θ‖₁ is now below the typical margin."}
#   - {id: optimiser, points: 1, text: "No bug: subgradient steps need not lower the loss, and fixed steps jump across 0, so weights hover near it without landing on it."}

# %% [markdown]
# ### Question 24: Your report to the post office
#
# 1. What did robust training gain, and what did it cost? Of the two curves for the robust model, which
#    belongs in your report, and why?
# 2. Use the two pictures of the weights, and the numbers in their titles, to explain the gain.
# 3. The loss does not fall at every step. And although an exact minimiser of $L_\varepsilon$ is sparse,
#    most of these weights are tiny rather than 0. Is either a sign of a bug?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# 1. At $\varepsilon = 0.1$ the attacked accuracy rises from 6 % to about 94 %, and the clean accuracy
#    falls by about one point, to just under 99 %. The report must use the model's *own* attack, which is
#    the exact worst case for the new weights. The old images were aimed at other weights, so they
#    flatter the model, just as they flattered kernel ridge. The guarantee is for this budget: the
#    accuracy falls away at larger ones.
# 2. The ordinary model spreads weight over hundreds of pixels, and the attacker collects
#    $\varepsilon|\theta_j|$ from each: about 20 in all, against a median margin of 8. The robust model
#    keeps a pixel only if it tells the digits apart by more than the attacker can move it. What is left
#    is a small negative patch on the stroke of a 1 and positive patches where only a 3 has ink. Now
#    $\varepsilon\|\theta\|_1$ is under 3, less than half the median margin. It is this ratio that counts:
#    merely shrinking $\theta$ and $b$ would change no prediction.
# 3. Neither is. A negative subgradient need not point downhill, and a step of fixed size overshoots the
#    kinks, so the loss can rise. For the same reason a weight whose optimum is 0 is pushed across 0 and
#    back by the term $\varepsilon\operatorname{sign}(\theta_j)$, and hovers near it. (Pixels that are blank in
#    every training image can stay at exactly 0, because nothing ever moves them.)

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 8. Over to you
#
# For seven lessons somebody else has chosen the questions. Finding a good one is the harder half of the
# subject, and the last one is yours.

# %% [raw]
# # BEGIN QUESTION
# name: your_own_problem
# manual: true
# bonus: true
# points: 10
# syllabus: {OWN-1: "Pose an original problem on a topic of the course, solve it in full and check the solution."}
# rubric:
#   - {id: statement, points: 2, text: "A self-contained problem on a topic of the course, with every symbol, assumption and convention stated."}
#   - {id: idea, points: 2, text: "It needs an idea, and is more than an exercise of the course with other numbers."}
#   - {id: solution, points: 4, text: "A correct (2) and complete (2) solution that a classmate could follow."}
#   - {id: check, points: 1, text: "A numerical check, or else a worked special case, that could have exposed an error."}
#   - {id: pitfall, points: 1, text: "A tempting wrong answer, and a case that tells it from the right one."}

# %% [markdown]
# ### Question 25: Write your own problem (bonus)
#
# Invent a problem on any topic of the course, and solve it in full. Aim at something that would take a
# classmate half an hour and leave them knowing something new. Give
#
# 1. the statement, with every convention that a solver needs;
# 2. a complete solution;
# 3. a check: ideally a few lines of code (paste them here, with their output), or else a special case
#    worked by hand;
# 4. one tempting wrong answer, and a case that exposes it.
#
# A good way to start is to take a result that you proved, change one assumption, and see what survives.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Answers will differ. This one shows the scale and the level of detail.
#
# **Problem.** An attacker has a total allowance to share among the features:
# $\|\delta\|_1 \le \varepsilon$. For the score $\theta \cdot x + b$ with $\theta \ne 0$, and an example
# with margin $m = y(\theta \cdot x + b) > 0$, find the smallest $\varepsilon$ that can bring the margin to
# 0. Among all $\theta$ with $\|\theta\|_1 = 1$, which lose the least margin to this attacker? Compare
# with the box.
#
# **Solution.** Let $k$ be an index of the largest $|\theta_j|$. For any allowed $\delta$,
#
# $$y\,\theta \cdot \delta \ge -\sum_j |\theta_j||\delta_j| \ge -|\theta_k|\,\|\delta\|_1 \ge -\varepsilon\|\theta\|_\infty,$$
#
# with equality when $\delta_k = -\varepsilon y\operatorname{sign}(\theta_k)$ and all other entries are 0.
# The worst margin is $m - \varepsilon\|\theta\|_\infty$, so the smallest budget is
# $m/\|\theta\|_\infty$. If $\|\theta\|_1 = 1$ then $\|\theta\|_\infty \ge 1/d$, with equality exactly
# when every $|\theta_j| = 1/d$. This attacker is best met by spreading the weight evenly, whereas the
# box takes $\varepsilon$ from all these models alike.
#
# **Check.** A linear function is smallest at a vertex of the allowed set, and the vertices are
# $\pm\varepsilon e_j$. For $\theta = (1, -4, 2)$, $y = 1$ and $m = 2$ we predict $\varepsilon = 0.5$:
#
# ```python
# vertices = 0.5 * np.vstack([np.eye(3), -np.eye(3)])
# print(min(2 + vertices @ [1, -4, 2]))  # 0.0
# ```
#
# **A tempting mistake.** Sharing the allowance equally, by analogy with the box. In the example that
# removes only $0.5 \cdot 7/3 \approx 1.17$ of the margin, not 2.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - Accuracy on natural data and accuracy against an opponent are different quantities, and you can
#   measure both.
# - For a linear model the opponent's problem has an exact solution, which turns the worst case into a
#   loss that you can minimise.
# - You can trade a kernel for explicit random features, and bound the error of the trade.
# - You have questions to put to any claim of robustness, and to any surprising picture that a computer
#   draws.
#
# The tools were those of the whole course: a margin, a convex loss, a kernel and a step downhill.
