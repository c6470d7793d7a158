# %% [raw]
# # ASSIGNMENT CONFIG
# name: 06_networks_vs_kernels
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 6: Networks against kernels
#
# Four points are enough to defeat every linear classifier: the corners of a square, with opposite
# corners in the same class. There are two ways out. A **neural network** learns new features in
# which a line will do, and gives up convexity to get them. A **kernel machine** fixes a rich set of
# features in advance and keeps its convex problem, but you must choose the features.
#
# In this lesson you build both from NumPy arrays, and then let them compete. Your network meets
# three of your SVMs on ten data sets, under rules that you write so that nobody can cheat. The data
# lie in the plane, so you will see all forty decision boundaries, and with them what each model
# assumes about the world.
#
# **Goals.** After this lesson you can
#
# - wire threshold units into logic gates, and prove what one unit cannot do;
# - derive backpropagation for any depth, implement it, and check it numerically;
# - train a kernel SVM with a general QP solver, and recover its support vectors and bias;
# - tune models by cross-validation and say which to use when.
#
# **Prerequisites.** The logistic loss (Lesson 1), gradient descent (Lesson 2), the soft-margin dual
# and its optimality conditions (Lesson 4), kernels (Lesson 5), and the chain rule.
#
# **Expected time.** About 8 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import time
from functools import partial
from itertools import pairwise, product

import matplotlib.pyplot as plt
import numpy as np
from qpsolvers import solve_qp
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.svm import SVC

from mlcourse import plots

plots.use_style()

# %% [markdown]
# ## 1. What one unit can and cannot do
#
# A **threshold unit** with parameters $(w_1, w_2, b)$ computes the *score* $w_1x_1 + w_2x_2 + b$. It
# outputs $+1$ if the score is at least 0, and $-1$ otherwise. Read $+1$ as true and $-1$ as false,
# for inputs and outputs alike, and the unit becomes a logic gate. Here are three gates to aim for.
#
# | $x_1$ | $x_2$ | AND | OR | XOR |
# |--:|--:|--:|--:|--:|
# | −1 | −1 | −1 | −1 | −1 |
# | −1 | +1 | −1 | +1 | +1 |
# | +1 | −1 | −1 | +1 | +1 |
# | +1 | +1 | +1 | +1 | −1 |

# %%
CORNERS = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
TRUTH = {"AND": [-1, -1, -1, 1], "OR": [-1, 1, 1, 1], "XOR": [-1, 1, 1, -1]}


# %%
def unit_scores(unit, X):
    """Return the scores that the unit (w1, w2, b) gives to the rows of X."""
    return X @ np.asarray(unit[:2], dtype=float) + unit[2]


def draw_gate(ax, score, X, targets, title, letter="x"):
    """Shade the plane by the sign of `score`, and mark each point with its target."""
    plots.boundary(ax, score, (-2, 2, -2, 2))
    plots.points(ax, X, np.asarray(targets), size=130)
    ax.set(title=title, xlabel=f"${letter}_1$", ylabel=f"${letter}_2$")
    ax.set(xticks=[-1, 1], yticks=[-1, 1])


def class_legend(fig):
    """Put one legend for the two classes under a figure."""
    fig.legend(*fig.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


# %% [raw]
# # BEGIN QUESTION
# name: gates
# points: [0, 2, 2]
# syllabus: {GATE-1: "Build AND and OR from one threshold unit, and prove that XOR cannot be built so."}

# %% [markdown]
# ### Exercise 1: AND and OR
#
# Find one unit that computes AND and one that computes OR. Give each as three numbers
# $(w_1, w_2, b)$. A gate that works only thanks to the tie rule is at the mercy of the smallest
# rounding error, so **no input may score exactly 0**. Any parameters that do the job are accepted.
#
# *On paper first:* the unit $(2, 0, 1)$ gives the four rows of the table the scores $-1, -1, 3, 3$,
# so it copies $x_1$.
#
# The check looks only at the form of your answer. The figure after it shows what your units do.
#
# <details><summary>Hint</summary>
#
# Draw the four corners and a line that cuts off the odd one out. The vector $w$ points to the
# side of the line that is labelled $+1$.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION

# %%
and_gate = (1, 1, -1)  # SOLUTION
or_gate = (1, 1, 1)  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_each_gate_is_three_numbers(and_gate, or_gate):
    from mlcourse.checks import answer

    answer(and_gate).array(3)
    answer(or_gate).array(3)


# %%
# HIDDEN
def test_and_is_strictly_right(and_gate, np):
    from mlcourse.checks import answer

    result = answer(and_gate)
    scores = np.array([[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]]) @ result.array(3)
    result.require(all(scores * [-1, -1, -1, 1] > 0), "AND, with no tie", "Score each row.")


# %%
# HIDDEN
def test_or_is_strictly_right(or_gate, np):
    from mlcourse.checks import answer

    result = answer(or_gate)
    scores = np.array([[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]]) @ result.array(3)
    result.require(all(scores * [-1, 1, 1, 1] > 0), "OR, with no tie", "Score each row.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("gates"):
    fig, axes = plt.subplots(1, 2, figsize=(6.6, 4.3))
    for ax, (name, unit) in zip(axes, {"AND": and_gate, "OR": or_gate}.items()):
        draw_gate(ax, partial(unit_scores, unit), CORNERS, TRUTH[name], f"Your {name} unit")
    fig.suptitle("Each marker should lie on its own colour, clear of the line")
    class_legend(fig)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: separation_lp
# points: [1, 2]

# %% [markdown]
# ### Exercise 2: Ask a solver whether a line exists
#
# Try XOR by hand and you will fail, but failing is no evidence. A solver can settle the matter for
# any labelled points, because the conditions
#
# $$y_i\,(w\cdot x_i + b) \ge 1 \quad\text{for every } i$$
#
# are linear in the unknowns $v = (w_1, \dots, w_d, b)$. Solvers of linear programs want them as
# $Av \le r$. Return $A$ and $r$, with row $i$ holding the condition on example $i$, and the bias in
# the **last** column. Translating a problem into a solver's standard form is a skill that you will
# need again in Section 3.
#
# *On paper first:* the one-dimensional point $x = 3$ with $y = -1$ asks for $3w + b \le -1$.
#
# <details><summary>Hint</summary>
#
# Give every example one more feature, equal to 1. What turns $\ge$ into $\le$?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def separation_lp(X, y):
    """Return A: (n, d + 1) and r: (n,). X: (n, d). y: (n,) labels, -1 or +1."""
    # BEGIN SOLUTION
    ones = np.ones(len(y))
    return -y[:, None] * np.column_stack([X, ones]), -ones
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_two_points_on_a_line(separation_lp, np):
    from mlcourse.checks import call

    result = call(separation_lp, X=np.array([[3.0], [5]]), y=np.array([-1, 1]))
    A, r = result.parts(2)
    A, r = A.array(2, 2), r.array(2)
    result.require(
        all(r < 0) and np.allclose(A, -r[:, None] * [[3, 1], [-5, -1]]),
        "the rows 3w + b <= -1 and -5w - b <= -1, or positive multiples of them",
        "Write out each condition, then turn its inequality round.",
    )


# %%
# HIDDEN
def test_each_row_is_one_margin_condition(separation_lp, np):
    from mlcourse.checks import call, seeded

    rng = seeded(601)
    X, y = rng.normal(size=(7, 3)), rng.permutation([1, 1, -1, -1, -1, -1, -1])
    result = call(separation_lp, X=X, y=y)
    A, r = result.parts(2)
    A, r = A.array(7, 4), r.array(7)
    same = all(r < 0) and np.allclose(A, -r[:, None] * reference.separation_lp(X, y)[0])
    result.require(same, "one margin condition per row", "Try d = 3.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# There are $2^4 = 16$ ways to label the four corners. The next cell hands your constraints for each
# of them to SciPy's solver, with nothing to minimise, and asks only whether they can be met.


# %%
def is_separable(X, y):
    """Say whether some line puts the two classes strictly on opposite sides."""
    A, r = separation_lp(X, y)
    return linprog(np.zeros(X.shape[1] + 1), A_ub=A, b_ub=r, bounds=(None, None)).success


# %%
if grader.ready("separation_lp"):
    one_unit = {row: is_separable(CORNERS, np.array(row)) for row in product([-1, 1], repeat=4)}
    fig, axes = plt.subplots(2, 8, figsize=(10, 3.9), sharex=True, sharey=True)
    for ax, (row, feasible) in zip(axes.flat, one_unit.items()):
        plots.points(ax, CORNERS, np.array(row), size=90)
        ax.set(xlim=(-2, 2), ylim=(-2, 2), xticks=[-1, 1], yticks=[-1, 1], aspect=1)
        ax.set(title="feasible" if feasible else "infeasible", xlabel="$x_1$", ylabel="$x_2$")
        ax.set_facecolor("white" if feasible else "0.88")
        ax.label_outer()
    fig.suptitle(f"One unit can compute {sum(one_unit.values())} of the 16 gates with two inputs")
    class_legend(fig)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: xor_impossible
# manual: true
# points: 4
# rubric:
#   - {id: inequalities, points: 1, text: "Writes XOR's four conditions for inputs of -1 and +1, with the tie going to +1."}
#   - {id: contradiction, points: 1.5, text: "Combines them into a contradiction, or argues from the crossing diagonals and convexity."}
#   - {id: other_gate, points: 0.5, text: "Names the negation of XOR and carries the argument over."}
#   - {id: rescaling, points: 1, text: "Divides a strict separator by its smallest margin, which is positive because the data are finite."}

# %% [markdown]
# ### Question 3: Why XOR is out of reach
#
# **(a)** Prove that no threshold unit computes XOR, not even one that uses the tie rule. Which is
# the other infeasible gate in the figure, and why does your proof cover it too?
#
# **(b)** The linear program demands $y_i(w\cdot x_i + b) \ge 1$, although $> 0$ would be enough to
# separate the classes. Show that this never makes it reject a finite data set that can be strictly
# separated.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Suppose that $(w_1, w_2, b)$ computes XOR. The two true cases need
# $w_1 - w_2 + b \ge 0$ and $-w_1 + w_2 + b \ge 0$, whose sum is $2b \ge 0$. The two false cases need
# $w_1 + w_2 + b < 0$ and $-w_1 - w_2 + b < 0$, whose sum is $2b < 0$. No $b$ satisfies both.
# Geometrically, the two diagonals of the square cross at the origin, which would have to belong to
# both classes.
#
# The other gate is the negation of XOR, which is true when the inputs agree. There the same two sums
# change roles, and give $2b < 0$ and $2b \ge 0$ again.
#
# **(b)** Let $(w, b)$ separate strictly, and let $m = \min_i y_i(w\cdot x_i + b)$. The minimum of
# finitely many positive numbers is positive, so we may divide by it. The pair $(w/m, b/m)$ describes
# the same line and has every margin at least 1, so the program is feasible.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: xor_network
# points: [0, 4]
# syllabus: {GATE-2: "Compute XOR with two hidden threshold units, and see the features that they make."}

# %% [markdown]
# ### Exercise 4: XOR with a hidden layer
#
# What one unit cannot do, three can. Two **hidden** units each read $(x_1, x_2)$, and output
# $h_1, h_2 \in \{-1, +1\}$. A third unit reads $(h_1, h_2)$ and gives the answer.
#
# Set `xor_hidden` to a list of two units and `xor_output` to one unit, each in the form
# $(w_1, w_2, b)$, so that the network computes XOR. As before, no unit may score exactly 0 on any of
# the four inputs, and the check looks only at the form.
#
# *On paper first:* the hidden units $(1, 0, 0)$ and $(0, -1, 0)$ turn $x = (1, 1)$ into
# $h = (1, -1)$. They merely reflect the square, so they do not help.
#
# <details><summary>Hint</summary>
#
# Say "exactly one of the two" in English without the word "exactly". Then make a table of
# $(h_1, h_2)$ for the four inputs, and treat it as a new gate to build.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION

# %%
xor_hidden = [(1, 1, 1), (1, 1, -1)]  # SOLUTION
xor_output = (1, -1, -1)  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_two_hidden_units_and_one_output(xor_hidden, xor_output):
    from mlcourse.checks import answer

    answer(xor_hidden).array(2, 3)
    answer(xor_output).array(3)


# %%
# HIDDEN
def test_network_is_xor_without_ties(xor_hidden, xor_output, np):
    from mlcourse.checks import answer

    first, last = answer(xor_hidden), answer(xor_output)
    inner = np.array([[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]]) @ first.array(2, 3).T
    first.require(np.all(inner != 0), "no hidden score of 0", "Score each row.")
    outer = np.column_stack([np.sign(inner), np.ones(4)]) @ last.array(3)
    last.require(all(outer * [-1, 1, 1, -1] > 0), "XOR, with no tie", "Score each row.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("xor_network"):

    def hidden_outputs(X):
        return np.column_stack([np.where(unit_scores(u, X) >= 0, 1, -1) for u in xor_hidden])

    output_score = partial(unit_scores, xor_output)
    fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 4.3))
    draw_gate(left, lambda X: output_score(hidden_outputs(X)), CORNERS, TRUTH["XOR"], "The network")
    draw_gate(right, output_score, hidden_outputs(CORNERS), TRUTH["XOR"], "Its output unit", "h")
    fig.suptitle("XOR before and after the hidden layer")
    class_legend(fig)
    plt.show()

# %% [markdown]
# Count the points on the right. The output unit is as linear as ever; the hidden layer has *moved
# the data* until a line is enough. Both halves of this lesson are ways of finding such a move.

# %% [raw]
# # BEGIN QUESTION
# name: parity_network
# points: [1, 3]
# bonus: true

# %% [markdown]
# ### Exercise 5: Parity (bonus)
#
# The **parity** of $d$ inputs, each $\pm1$, is $+1$ when an odd number of them are $+1$, and $-1$
# otherwise. For $d = 2$ it is XOR. One hidden unit for each true row of the table would work, but
# that takes $2^{d-1}$ units. Do it with $d$: return $W$, $b$, $v$ and $c$ such that
#
# $$\operatorname{sign}\big(\operatorname{sign}(xW + b)\cdot v + c\big)$$
#
# is the parity of the row vector $x$, for any $d \ge 1$. No unit may score exactly 0.
#
# *On paper first:* for $d = 1$, $W = [[1]]$, $b = [0]$, $v = [1]$ and $c = 0$ will do.
#
# <details><summary>Hint</summary>
#
# Parity depends only on how many inputs are true. What can one unit tell you about that number?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def parity_network(d):
    """Return W: (d, d) with one column per hidden unit, b: (d,), v: (d,) and the number c."""
    # BEGIN SOLUTION
    k = np.arange(d)  # Unit k fires when more than k inputs are true.
    v = (-1.0) ** k
    return np.ones((d, d)), d - 1 - 2 * k, v, v.sum() - 1
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_parity_of_three_inputs(parity_network, np):
    from itertools import product

    from mlcourse.checks import call

    result = call(parity_network, d=3)
    W, b, v, c = result.parts(4)
    inner = np.array(list(product([-1, 1], repeat=3))) @ W.array(3, 3) + b.array(3)
    result.require(np.all(inner != 0), "no hidden score of 0", "Move the thresholds off the data.")
    outputs = np.sign(np.sign(inner) @ v.array(3) + c.number())
    result.require(
        all(outputs == [-1, 1, 1, -1, 1, -1, -1, 1]),
        "the parity of all eight inputs, with no output score of 0",
        "Tabulate the hidden outputs for inputs with 0, 1, 2 and 3 true entries.",
    )


# %%
# HIDDEN
def test_parity_at_other_sizes(parity_network, np):
    from mlcourse.checks import call

    for d in (1, 2, 5, 6):
        bits = np.arange(2**d)[:, None] >> np.arange(d) & 1
        result = call(parity_network, d=d)
        W, b, v, c = result.parts(4)
        inner = (2 * bits - 1) @ W.array(d, d) + b.array(d)
        outputs = np.sign(np.sign(inner) @ v.array(d) + c.number())
        right = np.all(inner != 0) and all(outputs == 2 * (bits.sum(axis=1) % 2) - 1)
        result.require(right, "parity, with no tie", "Try even and odd d.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 2. Learning the features: backpropagation
#
# Wiring by hand does not go far, and a threshold cannot be trained by gradient descent, since its
# derivative is zero wherever it exists. So we soften it to the logistic function
# $\sigma(z) = 1/(1 + e^{-z})$, which is `expit` in code, and obtain a **multilayer perceptron**
# (MLP). Units now output numbers between 0 and 1, and **in this section the labels are
# $t \in \{0, 1\}$**.
#
# A network is a list `layers` of $L \ge 1$ pairs $(W_l, b_l)$, numbered from 0 as in Python. $W_l$
# has shape $(d_l, d_{l+1})$ and $b_l$ has shape $(d_{l+1},)$. Here $d_0$ is the number of inputs and
# $d_L = 1$. With one example in each row,
#
# $$H_0 = X, \qquad Z_l = H_l W_l + b_l, \qquad H_{l+1} = \sigma(Z_l).$$
#
# The single column of $Z_{L-1}$ holds the **scores** $s$, and $\sigma(s_i)$ is the network's
# probability that $t_i = 1$.

# %% [raw]
# # BEGIN QUESTION
# name: forward
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 6: The forward pass
#
# Return the list $H = [H_0, \dots, H_{L-1}]$ of what each layer *received*, and the scores $s$.
# Keeping $H$ will save the backward pass from computing it again. Returning scores rather than
# probabilities keeps the loss accurate when the network is very sure of itself. Your code must work
# at any depth, including $L = 1$, which is logistic regression.
#
# *On paper first:* take $x = (1, 2)$, one hidden unit with weights $(2, -1)$ and bias 0, and an
# output unit with weight 4 and bias 1. The hidden unit outputs $\tfrac12$, and $s = 3$.
#
# <details><summary>Hint</summary>
#
# `for W, b in layers[:-1]` visits the hidden layers. The last layer differs from them in two
# ways.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def forward(layers, X):
    """Return H: a list of L arrays, the l-th of shape (n, d_l), and s: (n,). X: (n, d_0)."""
    # BEGIN SOLUTION
    H = [X]
    for W, b in layers[:-1]:
        H.append(expit(H[-1] @ W + b))
    W, b = layers[-1]
    return H, (H[-1] @ W + b).ravel()
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(forward, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([1.0]))]
    H, s = call(forward, layers=layers, X=np.array([[1.0, 2]])).parts(2)
    H.equals(([[1, 2]], [[0.5]]), "H starts with X and ends with the last hidden layer.")
    s.diagnose([0.9525741268], [3], "That is a probability. The exercise asks for the score.")
    s.equals([3], "Work the paper case by hand and compare each step.")


# %%
# HIDDEN
def test_two_hidden_layers(forward, np):
    from mlcourse.checks import call, seeded

    rng = seeded(602)
    layers = [(rng.normal(size=(m, k)), rng.normal(size=k)) for m, k in [(3, 4), (4, 2), (2, 1)]]
    X = rng.normal(size=(5, 3))
    call(forward, layers=layers, X=X).equals(reference.forward(layers, X), "Try two hidden layers.")


# %%
# HIDDEN
def test_any_depth_and_large_inputs(forward, np):
    from mlcourse.checks import call, seeded

    rng = seeded(603)
    X = rng.normal(size=(4, 2)) * [[1], [1], [1], [1000]]
    for shapes in ([(2, 1)], [(2, 3), (3, 3), (3, 2), (2, 1)]):
        layers = [(rng.normal(size=(m, k)), rng.normal(size=k)) for m, k in shapes]
        call(forward, layers=layers, X=X).equals(reference.forward(layers, X), "Try L = 1 and 4.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: network_loss
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 7: The loss
#
# We train by minimising the **mean** negative log-likelihood of the labels, plus a penalty on the
# squares of all the weights:
#
# $$J = -\frac1n\sum_{i=1}^n \Big[t_i\ln\sigma(s_i) + (1 - t_i)\ln\big(1 - \sigma(s_i)\big)\Big]
# + \frac\lambda2\sum_{l=0}^{L-1}\sum_{j,k} (W_l)_{jk}^2 .$$
#
# The biases are **not** penalised. Typed in as it stands, this formula takes the logarithm of 0 as
# soon as $\sigma$ rounds to 0 or 1. Your version must be accurate for scores of $\pm1000$.
#
# *On paper first:* the network of Exercise 6, with $\lambda = 0.1$, has a penalty of $1.05$. Two
# examples that both score 0 add $\ln 2$ to that, whatever their labels.
#
# <details><summary>Hint</summary>
#
# Write $-\ln\sigma(s)$ and $-\ln(1 - \sigma(s))$ without fractions, and look up `np.logaddexp`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def network_loss(layers, s, t, lam):
    """Return J as a float. s: (n,) scores from the forward pass. t: (n,) labels, 0 or 1."""
    # BEGIN SOLUTION
    penalty = lam / 2 * sum(np.sum(W**2) for W, _ in layers)
    return np.mean(np.logaddexp(0, s) - t * s) + penalty
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_and_a_confident_error(network_loss, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([1.0]))]
    result = call(network_loss, layers=layers, s=np.zeros(2), t=np.array([1, 0]), lam=0.1)
    result.diagnose(2.4362943611, 1.7431471806, "Both examples were added up. J takes their mean.")
    result.diagnose(1.7931471806, 1.7431471806, "The excess comes from a bias.")
    result.equals(1.7431471806, "Compute the two terms separately and compare with the paper case.")
    result = call(network_loss, layers=layers, s=np.array([1000.0]), t=np.array([0]), lam=0.0)
    result.equals(1000, "Compute the loss from the score, without forming the probability.")


# %%
# HIDDEN
def test_mean_likelihood_plus_weight_penalty(network_loss, np):
    from mlcourse.checks import call, seeded

    rng = seeded(604)
    layers = [(rng.normal(size=(m, k)), rng.normal(size=k)) for m, k in [(3, 4), (4, 2), (2, 1)]]
    s, t = 2 * rng.normal(size=5), rng.permutation([0, 0, 1, 1, 1])
    result = call(network_loss, layers=layers, s=s, t=t, lam=0.3)
    result.equals(reference.network_loss(layers, s, t, 0.3), "Check both terms.")


# %%
# HIDDEN
def test_huge_scores_of_either_sign(network_loss, np):
    from mlcourse.checks import call, seeded

    rng = seeded(605)
    layers = [(rng.normal(size=(3, 1)), 2 + rng.random(1))]
    s, t = np.array([1000.0, -1000, 900, -800, 1]), np.array([1, 1, 0, 0, 1])
    result = call(network_loss, layers=layers, s=s, t=t, lam=2.5)
    result.equals(reference.network_loss(layers, s, t, 2.5), "Try huge scores.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: derive_backprop
# manual: true
# points: 8
# syllabus: {MLP-1: "Derive backpropagation for logistic networks of any depth, implement it, check it by differences and train with it."}
# rubric:
#   - {id: output, points: 2, text: "Differentiates one example's loss through the logistic function, shows the cancellation and keeps the 1/n."}
#   - {id: recursion, points: 3, text: "Applies the chain rule with a sum over the next layer's units, and writes the logistic derivative in terms of the stored activation."}
#   - {id: parameters, points: 2, text: "Sums over examples for weights and biases, with the penalty's derivative on the weights alone."}
#   - {id: cost, points: 1, text: "Order nP for backpropagation against order nP squared for differences, with a reason."}

# %% [markdown]
# ### Question 8: Derive backpropagation
#
# Let $(\Delta_l)_{ik} = \partial J/\partial (Z_l)_{ik}$: how much the loss cares about the score of
# unit $k$ of layer $l$ on example $i$. You may use $\sigma' = \sigma(1 - \sigma)$.
#
# **(a)** Show that at the output $(\Delta_{L-1})_{i1} = \big(\sigma(s_i) - t_i\big)/n$.
#
# **(b)** Show that each earlier $\Delta$ follows from the one after it: for $1 \le l \le L - 1$,
#
# $$(\Delta_{l-1})_{ij} = (H_l)_{ij}\,\big(1 - (H_l)_{ij}\big)\sum_k (\Delta_l)_{ik}\,(W_l)_{jk}.$$
#
# **(c)** Show that in every layer, whether first, middle or last,
#
# $$\frac{\partial J}{\partial (W_l)_{jk}} = \sum_i (H_l)_{ij}(\Delta_l)_{ik} + \lambda (W_l)_{jk},
# \qquad \frac{\partial J}{\partial (b_l)_k} = \sum_i (\Delta_l)_{ik}.$$
#
# **(d)** For $n$ examples and $P$ parameters, how many operations, in $O(\cdot)$ notation, does the
# whole gradient cost in this way? How many if you nudge one parameter at a time and recompute $J$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Only the $i$th term of the mean depends on $s_i$. From $\sigma' = \sigma(1-\sigma)$, the
# derivative of $\ln\sigma$ is $1 - \sigma$ and that of $\ln(1-\sigma)$ is $-\sigma$. Hence
#
# $$\frac{\partial J}{\partial s_i} = -\frac1n\Big[t_i\big(1 - \sigma(s_i)\big) - (1 - t_i)\,\sigma(s_i)\Big]
# = \frac{\sigma(s_i) - t_i}{n}.$$
#
# The logarithm has cancelled the factor $\sigma'$, so none is left at the output.
#
# **(b)** The number $(Z_{l-1})_{ij}$ reaches $J$ only through $(H_l)_{ij} = \sigma((Z_{l-1})_{ij})$,
# and that reaches $J$ only through row $i$ of $Z_l$, whose entries are
# $(Z_l)_{ik} = \sum_m (H_l)_{im}(W_l)_{mk} + (b_l)_k$. The chain rule adds up these paths:
#
# $$(\Delta_{l-1})_{ij} = \sum_k \frac{\partial J}{\partial (Z_l)_{ik}}\,
# \frac{\partial (Z_l)_{ik}}{\partial (H_l)_{ij}}\,\frac{\partial (H_l)_{ij}}{\partial (Z_{l-1})_{ij}}
# = \sum_k (\Delta_l)_{ik}\,(W_l)_{jk}\,\sigma'\big((Z_{l-1})_{ij}\big).$$
#
# The last factor does not depend on $k$. It equals $(H_l)_{ij}(1 - (H_l)_{ij})$, because $H_l$ has
# already been through $\sigma$.
#
# **(c)** The weight $(W_l)_{jk}$ enters the likelihood through $(Z_l)_{ik}$ for every example $i$,
# with derivative $(H_l)_{ij}$, and through no other entry of $Z_l$. These paths add up to
# $\sum_i (H_l)_{ij}(\Delta_l)_{ik}$. It also appears once in the penalty, as
# $\frac\lambda2 (W_l)_{jk}^2$, which contributes $\lambda (W_l)_{jk}$. The bias $(b_l)_k$ enters the
# same entries of $Z_l$ with derivative 1 and is absent from the penalty, which leaves
# $\sum_i(\Delta_l)_{ik}$. Nothing here depends on which layer $l$ is; in the first, $H_0 = X$.
#
# **(d)** Layer $l$ costs $O(n\,d_l d_{l+1})$ in the forward pass, and as much again for each of the
# sums in (b) and (c). The whole gradient therefore costs $O(nP)$, about three forward passes.
# Nudging takes at least one forward pass per parameter, $O(nP^2)$ in all.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: backprop
# points: [2, 3, 1, 2]

# %% [markdown]
# ### Exercise 9: The backward pass
#
# Turn Question 8 into matrix products. Start at the output, and walk back through the layers
# carrying one matrix $\Delta$. You are given the `H` and `s` of the forward pass, so there is no need
# to run it again. Return the gradient in the same form as the network: a list of pairs, **first
# layer first**. Leave the inputs unchanged.
#
# *On paper first:* take the network and the $x$ of Exercise 6, but with an output bias of $-2$, so
# that $s = 0$. With $t = 1$ and $\lambda = 0.1$, both $\Delta$s are $-\tfrac12$. The gradient is
# $(-0.3, -1.1)$ for the hidden weights, $0.15$ for the output weight, and $-0.5$ for each bias.
#
# <details><summary>Hint</summary>
#
# $\Delta_l$ has the shape of $Z_l$, so it starts as a column, $(n, 1)$. Every sum over a shared
# index is a matrix product, and the shapes tell you which factor to transpose.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def backprop(layers, H, s, t, lam):
    """Return [(dJ/dW_0, dJ/db_0), (dJ/dW_1, dJ/db_1), ...], shaped like `layers`.

    H, s: the results of the forward pass. t: (n,) labels, 0 or 1.
    """
    # BEGIN SOLUTION
    delta = (expit(s) - t)[:, None] / len(t)
    gradient = []
    for l in reversed(range(len(layers))):
        W = layers[l][0]
        gradient.append((H[l].T @ delta + lam * W, delta.sum(axis=0)))
        if l > 0:
            delta = (delta @ W.T) * H[l] * (1 - H[l])
    return gradient[::-1]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_once_and_repeated(backprop, np):
    from mlcourse.checks import call

    layers = [(np.array([[2.0], [-1]]), np.array([0.0])), (np.array([[4.0]]), np.array([-2.0]))]
    for n, advice in (
        (1, "Work the paper case by hand, and compare layer by layer from the output."),
        (3, "Repeating an example leaves a mean unchanged. Look at how n enters."),
    ):
        H = [np.array([[1.0, 2]] * n), np.array([[0.5]] * n)]
        result = call(backprop, layers=layers, H=H, s=np.zeros(n), t=np.ones(n, int), lam=0.1)
        first, last = result.parts(2)
        last.equals(([[0.15]], [-0.5]), advice)
        first.equals(([[-0.3], [-1.1]], [-0.5]), advice)
        result.keeps_inputs()


# %%
# HIDDEN
def test_each_layer_matches_central_differences(backprop, np):
    from mlcourse.checks import call, seeded

    rng = seeded(606)
    layers = [(rng.normal(size=(m, k)), rng.normal(size=k)) for m, k in [(2, 3), (3, 2), (2, 1)]]
    X, t = rng.normal(size=(5, 2)), rng.permutation([0, 0, 1, 1, 1])
    H, s = reference.forward(layers, X)
    result = call(backprop, layers=layers, H=H, s=s, t=t, lam=0.3)
    for layer, pair in zip(layers, result.parts(3)):
        for values, part in zip(layer, pair.parts(2)):
            slopes = np.zeros(values.shape)
            for index, centre in np.ndenumerate(values.copy()):
                for step in (1e-5, -1e-5):
                    values[index] = centre + step
                    scores = reference.forward(layers, X)[1]
                    slopes[index] += reference.network_loss(layers, scores, t, 0.3) / (2 * step)
                values[index] = centre
            part.equals(slopes, "Run the gradient check.", rtol=1e-6, atol=1e-8)


# %%
# HIDDEN
def test_no_hidden_layer_and_huge_scores(backprop, np):
    from mlcourse.checks import call, seeded

    rng = seeded(607)
    layers = [(rng.normal(size=(3, 1)), rng.normal(size=1))]
    H, s, t = [rng.normal(size=(4, 3))], np.array([1000, -1000, 0.3, -1]), np.array([0, 1, 1, 1])
    result = call(backprop, layers=layers, H=H, s=s, t=t, lam=0.7)
    result.equals(tuple(reference.backprop(layers, H, s, t, 0.7)), "Try L = 1.")


# %%
# HIDDEN
def test_three_hidden_layers(backprop, np):
    from mlcourse.checks import call, seeded

    rng = seeded(608)
    shapes = [(2, 4), (4, 4), (4, 3), (3, 1)]
    layers = [(rng.normal(size=(m, k)), rng.normal(size=k)) for m, k in shapes]
    H, s = reference.forward(layers, rng.normal(size=(6, 2)))
    t = rng.permutation([0, 0, 0, 0, 1, 1])
    result = call(backprop, layers=layers, H=H, s=s, t=t, lam=0.05)
    result.equals(tuple(reference.backprop(layers, H, s, t, 0.05)), "Try L = 4.")
    result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: finite_differences
# points: [1, 2]

# %% [markdown]
# ### Exercise 10: A gradient check
#
# A wrong gradient often still lowers the loss, so a falling training curve proves little. The real
# test is to compare with a slow method that is too simple to get wrong. With $e_j$ the $j$th
# coordinate vector, two estimates of $\partial f/\partial\theta_j$ are
#
# $$\text{one-sided: }\frac{f(\theta + he_j) - f(\theta)}{h}, \qquad
# \text{central: }\frac{f(\theta + he_j) - f(\theta - he_j)}{2h}.$$
#
# Return both, for every $j$, and leave `theta` as you found it.
#
# *On paper first:* for $f(\theta) = \theta_1^2 + 3\theta_2$ at $(1, 5)$ with $h = 0.1$, they are
# $(2.1, 3)$ and $(2, 3)$.
#
# <details><summary>Hint</summary>
#
# The rows of `h * np.eye(m)` are the nudges.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def finite_differences(f, theta, h):
    """Return the one-sided and the central estimate, each (m,).

    f: maps an (m,) array to a number. theta: (m,) floats.
    """
    # BEGIN SOLUTION
    nudges = h * np.eye(len(theta))
    above = np.array([f(theta + nudge) for nudge in nudges])
    below = np.array([f(theta - nudge) for nudge in nudges])
    return (above - f(theta)) / h, (above - below) / (2 * h)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(finite_differences, np):
    from mlcourse.checks import call

    def f(theta):
        return theta[0] ** 2 + 3 * theta[1]

    result = call(finite_differences, f=f, theta=np.array([1.0, 5]), h=0.1)
    result.diagnose(([2.1, 3], [4, 6]), ([2.1, 3], [2, 3]), "How far apart are the two points?")
    result.equals(([2.1, 3], [2, 3]), "The one-sided estimate comes first. Compare by hand.")


# %%
# HIDDEN
def test_coupled_coordinates_move_one_at_a_time(finite_differences, np):
    from mlcourse.checks import call, seeded

    rng = seeded(609)
    a, theta = rng.uniform(0.5, 1.5, 3), rng.normal(size=3)

    def f(theta):
        return float(np.exp(a @ theta / 2) + np.prod(theta))

    result = call(finite_differences, f=f, theta=theta, h=0.25)
    result.equals(reference.finite_differences(f, theta, 0.25), "Nudge one coordinate at a time.")
    result.require(np.allclose(result.passed[1], theta), "theta unchanged", "Work on a copy.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Gradient checks and optimisers like to see the parameters as one long vector $\theta$. The helpers
# below convert to and from that form. The check uses a network with layer sizes 3, 5, 4, 1, standard
# normal parameters and $\lambda = 0.1$. It reports the relative error
# $\|g - \hat g\| / \|g\|$ between your gradient $g$ and each estimate $\hat g$.


# %%
def flatten(layers):
    """Return all the parameters as one vector: W_0, b_0, W_1, b_1, ..."""
    return np.concatenate([part for layer in layers for part in layer], axis=None)


def unflatten(theta, sizes):
    """Undo `flatten` for a network with layer sizes d_0, ..., d_L."""
    layers, start = [], 0
    for m, k in pairwise(sizes):
        end = start + m * k
        layers.append((theta[start:end].reshape(m, k), theta[end : end + k]))
        start = end + k
    return layers


def loss_at(theta, sizes, X, t, lam):
    """Return your J at the parameter vector theta."""
    layers = unflatten(theta, sizes)
    return network_loss(layers, np.asarray(forward(layers, X)[1]), t, lam)


def gradient_at(theta, sizes, X, t, lam):
    """Return your gradient of J at theta, as one vector."""
    layers = unflatten(theta, sizes)
    H, s = forward(layers, X)
    return flatten(backprop(layers, H, np.asarray(s), t, lam))


# %%
if grader.ready("forward", "network_loss", "backprop", "finite_differences"):
    rng = np.random.default_rng(6)
    sizes, theta = (3, 5, 4, 1), rng.normal(size=49)
    problem = {"sizes": sizes, "X": rng.normal(size=(12, 3)), "t": rng.integers(2, size=12)}
    exact = unflatten(gradient_at(theta, **problem, lam=0.1), sizes)

    def relative_errors(h):
        """Return a (2, L) array: one-sided and central errors, layer by layer."""
        errors = np.empty((2, len(exact)))
        estimates = finite_differences(partial(loss_at, **problem, lam=0.1), theta, h)
        for row, estimate in enumerate(estimates):
            for l, layer in enumerate(unflatten(np.asarray(estimate), sizes)):
                g = flatten([exact[l]])
                errors[row, l] = np.linalg.norm(g - flatten([layer])) / np.linalg.norm(g)
        return errors

    check_errors = relative_errors(1e-5)
    print("At h = 1e-5   one-sided   central   (a pass is a central error below 1e-6)")
    for l, (one_sided, central) in enumerate(check_errors.T):
        verdict = "pass" if central < 1e-6 else "FAIL"
        print(f"layer {l}       {one_sided:.1e}     {central:.1e}   {verdict}")

    nudge_sizes = np.logspace(-12, -1, 12)
    worst_errors = np.array([relative_errors(h).max(axis=1) for h in nudge_sizes])
    fig, ax = plt.subplots()
    ax.loglog(nudge_sizes, worst_errors, "o-", markersize=4, label=["one-sided", "central"])
    ax.axhline(1e-6, color=plots.GREY, linestyle=":", label="pass mark")
    ax.set(title="Backpropagation against finite differences", xlabel="nudge $h$")
    ax.set(ylabel="relative error in the worst layer")
    ax.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_check
# manual: true
# points: 3
# rubric:
#   - {id: truncation, points: 1, text: "Reads slopes 1 and 2 on the right and explains them by Taylor expansion."}
#   - {id: rounding, points: 1, text: "Explains the left branch by rounding error divided by h."}
#   - {id: verdict, points: 1, text: "Correct code gives such a one-sided error; central differences tell it apart from a bug, whose error does not fall with h."}

# %% [markdown]
# ### Question 11: Reading the gradient check
#
# **(a)** Read off the slopes of the two curves on the right of the figure, and explain them with a
# Taylor expansion.
#
# **(b)** Why do both errors grow again when $h$ is very small?
#
# **(c)** Suppose that a one-sided check with $h = 10^{-5}$ reports a relative error of
# $3\times10^{-6}$, above the pass mark. Is the code wrong? What would the figure look like if it were?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The slopes are 1 (one-sided) and 2 (central). Along one coordinate,
# $f(\theta \pm h) = f \pm hf' + \frac{h^2}{2}f'' \pm \frac{h^3}{6}f''' + \dots$ The one-sided quotient
# is therefore $f' + \frac h2 f'' + \dots$, with an error proportional to $h$. In the central
# difference the even terms cancel, which leaves $f' + \frac{h^2}{6}f''' + \dots$
#
# **(b)** Each value of $f$ carries a rounding error of about $10^{-16}|f|$. Subtracting two nearly
# equal values keeps that error, and dividing by $h$ magnifies it to about $10^{-16}|f|/h$: a slope of
# $-1$ for both methods.
#
# **(c)** There is no reason to think so. The estimate is itself off by about $\frac h2 f''$, which is
# of that size, and the table shows such errors on correct code. Central differences at the same $h$
# are accurate to about $10^{-10}$ and settle the matter. With a real bug the estimates would converge
# to the true gradient and not to ours, so both curves would flatten out at the size of the bug,
# however well $h$ was chosen.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: initial_layers
# points: [1, 2]

# %% [markdown]
# ### Exercise 12: Somewhere to start
#
# Descent needs a starting point, and for a network the choice matters. Draw every entry of $W_l$
# independently from a normal distribution with mean 0 and **standard deviation**
# $\text{scale}/\sqrt{d_l}$, and set the biases to 0. A unit adds up $d_l$ random terms, so this keeps
# the size of its score independent of the width of the layer that feeds it. Take all your randomness
# from `rng`.
#
# *On paper first:* sizes $(4, 9, 1)$ with a scale of 6 give a $4\times9$ matrix with standard
# deviation 3, and a $9\times1$ matrix with standard deviation 2.
#
# <details><summary>Hint</summary>
#
# `pairwise(sizes)` yields $(d_0, d_1)$, $(d_1, d_2)$ and so on.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def initial_layers(sizes, scale, rng):
    """Return a random network [(W_0, b_0), ...] with layer sizes (d_0, ..., d_L)."""
    # BEGIN SOLUTION
    return [(rng.normal(0, scale / np.sqrt(m), (m, k)), np.zeros(k)) for m, k in pairwise(sizes)]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_random_weights_and_zero_biases(initial_layers, np):
    from mlcourse.checks import call

    result = call(initial_layers, sizes=(4, 9, 1), scale=6.0, rng=np.random.default_rng(0))
    for layer, (m, k) in zip(result.parts(2), [(4, 9), (9, 1)]):
        W, b = layer.parts(2)
        distinct = len(np.unique(W.array(m, k))) == m * k
        W.require(distinct, "a different number in every entry", "Draw each weight separately.")
        b.equals(np.zeros(k), "Biases start at 0.")


# %%
# HIDDEN
def test_weights_are_normal_draws_from_rng(initial_layers, np):
    from mlcourse.checks import call, seeded

    def draw(stream):
        result = call(initial_layers, sizes=(30, 70, 25, 1), scale=2.5, rng=seeded(stream))
        weights = []
        for layer, (m, k) in zip(result.parts(3), [(30, 70), (70, 25), (25, 1)]):
            W, b = layer.parts(2)
            b.equals(np.zeros(k), "Biases start at 0.")
            weights.append(W.array(m, k).ravel() * np.sqrt(m) / 2.5)
        return result, weights

    (result, weights), (_, again), (_, other) = draw(610), draw(610), draw(611)
    for z in weights[:2]:  # Each bound is more than five standard errors.
        normal = abs(z.mean()) < 0.13 and abs(z.std() - 1) < 0.1 and abs(z).max() > 2.3
        result.require(normal, "normal weights of the stated spread", "Check the spread.")
    follows_rng = all(all(z == a) and all(z != o) for z, a, o in zip(weights, again, other))
    result.require(follows_rng, "weights that depend on rng alone", "Use rng.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: momentum_descent
# points: [1, 2]

# %% [markdown]
# ### Exercise 13: Descent with momentum
#
# Logistic units saturate, so $J$ has long plateaus on which plain gradient descent crawls. A small
# change helps a great deal: keep a velocity $v$, which starts at 0 and remembers earlier gradients.
# Each step is
#
# $$v \leftarrow \beta v - \eta\,\nabla J(\theta), \qquad\text{then}\qquad \theta \leftarrow \theta + v.$$
#
# With $\beta = 0$ this is the method of Lesson 2. On a steady slope the steps build up to
# $1/(1 - \beta)$ times their first length. Take exactly `steps` steps, with one call of `gradient`
# in each, and leave the caller's `theta` unchanged.
#
# *On paper first:* with $\nabla J(\theta) = \theta$, $\eta = 0.5$ and $\beta = 0.25$, the iterates
# from 8 are $4$, $1$ and $-0.25$.
#
# <details><summary>Hint</summary>
#
# `theta += v` writes into the caller's array.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def momentum_descent(gradient, theta, eta, beta, steps):
    """Return the last iterate, (m,). gradient: maps (m,) to (m,). theta: (m,) starting point."""
    # BEGIN SOLUTION
    velocity = np.zeros(len(theta))
    for _ in range(steps):
        velocity = beta * velocity - eta * gradient(theta)
        theta = theta + velocity
    return theta
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(momentum_descent, np):
    from mlcourse.checks import call

    def gradient(theta):
        return np.array(theta)

    start = np.array([8.0])
    result = call(momentum_descent, gradient=gradient, theta=start, eta=0.5, beta=0.25, steps=3)
    result.diagnose([1], [-0.25], "That is a step too few, or a velocity that is forgotten.")
    result.equals([-0.25], "Print v and theta after each step, and compare with the paper case.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_follows_the_recurrence(momentum_descent, np):
    from mlcourse.checks import call, seeded

    rng = seeded(612)
    A, theta = rng.normal(size=(4, 3)), rng.normal(size=3)

    def gradient(theta):
        return A.T @ np.tanh(A @ theta - 1)

    result = call(momentum_descent, gradient=gradient, theta=theta, eta=0.1, beta=0.8, steps=5)
    result.equals(reference.momentum_descent(gradient, theta, 0.1, 0.8, 5), "Check each step.")
    result.keeps_inputs()


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now the network can find XOR for itself. Each curve below is one run of your code on the four
# corners, with $\lambda = 0$. Twenty runs start from your random weights, one starts with every
# parameter 0, and one with every parameter 0.5.

# %%
if grader.ready("forward", "network_loss", "backprop", "initial_layers", "momentum_descent"):
    xor_problem = {"X": CORNERS, "t": np.array([0, 1, 1, 0]), "lam": 0.0}

    def xor_losses(theta, sizes):
        """Train on XOR from theta, and return the loss before each step."""
        losses = []

        def recording_gradient(theta):
            losses.append(loss_at(theta, sizes, **xor_problem))
            return gradient_at(theta, sizes, **xor_problem)

        momentum_descent(recording_gradient, theta, 1.0, 0.9, 200)
        return losses

    xor_runs = {}
    fig, axes = plt.subplots(1, 2, figsize=(9, 4), sharey=True)
    for ax, width in zip(axes, (2, 8)):
        sizes, rng = (2, width, 1), np.random.default_rng(width)
        starts = [flatten(initial_layers(sizes, 3.0, rng)) for _ in range(20)]
        xor_runs[width] = np.array([xor_losses(start, sizes) for start in starts])
        ax.semilogy(xor_runs[width].T, color=plots.BLUE, alpha=0.45, linewidth=1)
        ax.lines[0].set_label("random start")
        for value, colour in ((0.0, "black"), (0.5, plots.ORANGE)):
            xor_runs[width, value] = xor_losses(np.full(len(starts[0]), value), sizes)
            ax.semilogy(xor_runs[width, value], "--", color=colour, label=f"all start at {value:g}")
        solved = np.sum(xor_runs[width][:, -1] < 0.05)
        ax.set(title=f"{width} hidden units: {solved} of 20 random starts learn XOR", xlabel="step")
    axes[0].set_ylabel("loss $J$")
    axes[0].legend(loc="lower left")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: why_random
# manual: true
# points: 3
# rubric:
#   - {id: symmetry, points: 1.5, text: "Equal hidden units get equal gradients and so stay equal, by induction over the steps."}
#   - {id: one_unit, points: 0.5, text: "Such a network has a linear boundary, so it cannot compute XOR."}
#   - {id: width, points: 1, text: "Descent can stall in a local minimum or on a plateau; spare units make that rarer."}

# %% [markdown]
# ### Question 14: Why start at random?
#
# **(a)** Use the formulas of Question 8 to explain why neither dashed run can learn XOR in exact
# arithmetic, however many hidden units it has and however long it goes on.
#
# **(b)** Exercise 4 showed that two hidden units are enough. Why, then, do some random starts fail,
# and what does the right-hand panel suggest doing about it?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Suppose that all hidden units have the same incoming weights, bias and outgoing weight. Then
# the columns of $H_1$ are equal, so by 8(b) the columns of $\Delta_0$ are equal, and by 8(c) all the
# units receive the same gradient. Their velocities start equal too, so they are still equal after the
# step, and by induction for ever. The score is then $a\,\sigma(w\cdot x + b) + c$, a monotone function
# of one linear score. Its boundary is a straight line at best, and by Question 3 no line gives XOR.
# (From all zeros it is worse: XOR's labels are balanced, so the whole gradient is 0 and the loss
# stays at $\ln 2$.)
#
# **(b)** That good weights exist does not mean that descent finds them. $J$ is not convex, and a run
# can end in a poor local minimum or on a plateau where the units have saturated along unhelpful
# lines. With two units both must end up in the right place. With eight it is enough that some of
# them do, and every run succeeds. So use more units than the minimum, or restart and keep the run
# with the lowest loss.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. Choosing the features: a kernel SVM
#
# The other way out needs no luck. Choose a kernel $k$, and the best classifier in its feature space
# is the solution of a convex problem. **From here on the labels are $y \in \{-1, +1\}$ again.**
#
# First, the ground on which the contest will be fought: ten data sets, each with 200 training points
# and 200 test points. The first seven are exact rules on the square $[-1, 1]^2$, and the last three
# are noisy clouds.


# %%
def planar_sample(name, n, rng):
    """Draw n points of a data set. Return X: (n, 2) and y: (n,) labels, -1 or +1."""
    X = rng.uniform(-1, 1, (n, 2))
    (u, v), radius = X.T, np.linalg.norm(X, axis=1)
    rules = {
        "half-plane": v > 0.6 * u + 0.1,
        "XOR": u * v < 0,
        "disc": radius < 0.8,
        "parabola": v > 2 * u**2 - 0.6,
        "ring": (radius > 0.45) & (radius < 0.92),
        "sine wave": v > 0.6 * np.sin(2 * np.pi * u),
        "checkerboard": np.floor(1.5 * (X + 1)).sum(axis=1) % 2 == 0,
    }
    if name in rules:
        return X, np.where(rules[name], 1, -1)
    y, a = rng.choice([-1, 1], n), rng.random(n)
    reach, angle = 0.15 + 0.8 * a, 4 * np.pi * a
    centres, noise = {  # The centres of class +1; class -1 is its image through the origin.
        "moons": ([0.55 * np.cos(np.pi * a) - 0.28, 0.7 * np.sin(np.pi * a) - 0.18], 0.08),
        "spirals": ([reach * np.cos(angle), reach * np.sin(angle)], 0.025),
        "Gaussians": ([0.28, 0.2], 0.3),
    }[name]
    return y[:, None] * np.transpose(centres) + noise * rng.normal(size=(n, 2)), y


def draw_plane(ax, X, y, title, score=None, margins=False):
    """Draw labelled points and, if a score function is given, its decision boundary."""
    if score is not None:
        plots.boundary(ax, score, (-1.15, 1.15, -1.15, 1.15), margins=margins, steps=100)
    plots.points(ax, X, y, size=16)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), xticks=[-1, 0, 1], yticks=[-1, 0, 1], aspect=1)
    ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
    ax.label_outer()


def accuracy_on_test(score, name):
    """Return the accuracy of a score function on the test points of a data set."""
    X_test, y_test = TEST[name]
    return np.mean((score(X_test) >= 0) == (y_test > 0))


# %%
NAMES = ["half-plane", "XOR", "disc", "parabola", "ring"]
NAMES += ["sine wave", "checkerboard", "moons", "spirals", "Gaussians"]
rng = np.random.default_rng(6)
TRAIN = {name: planar_sample(name, 200, rng) for name in NAMES}
TEST = {name: planar_sample(name, 200, rng) for name in NAMES}

fig, axes = plt.subplots(2, 5, figsize=(11, 5.7))
for ax, name in zip(axes.flat, NAMES):
    draw_plane(ax, *TRAIN[name], name)
fig.suptitle("The ten training sets")
class_legend(fig)
plt.show()

# %%
if grader.ready("separation_lp"):
    separable_sets = [name for name in NAMES if is_separable(*TRAIN[name])]
    print("Your linear program finds a separating line for:", ", ".join(separable_sets))

# %% [raw]
# # BEGIN QUESTION
# name: polynomial_kernel
# points: [1, 1, 1]
# syllabus: {KSV-3: "Implement the polynomial kernel, with the linear kernel as degree 1, and see what its constant does."}

# %% [markdown]
# ### Exercise 15: The polynomial kernel
#
# For rows $x_i$ of $X$ and $z_j$ of $Z$, return the matrix with entries
#
# $$K_{ij} = (x_i\cdot z_j + c)^p .$$
#
# $X$ and $Z$ may have different numbers of rows: in training both are the training set, but in
# prediction one of them holds new points. With $p = 1$ and the default $c = 0$ you must get exactly
# the linear kernel, so this one function will serve two of the contestants.
#
# *On paper first:* $x = (1, 2)$ and $z = (3, -1)$ give 1 with $p = 1$ and $c = 0$, and 27 with
# $p = 3$ and $c = 2$.
#
# <details><summary>Hint</summary>
#
# One matrix product holds all the dot products. The power applies to each entry separately.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def polynomial_kernel(X, Z, p, c=0.0):
    """Return K: (n, m). X: (n, d). Z: (m, d). p: a positive integer."""
    # BEGIN SOLUTION
    return (X @ Z.T + c) ** p
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_and_a_second_point(polynomial_kernel, np):
    from mlcourse.checks import call

    X, Z = np.array([[1.0, 2]]), np.array([[3.0, -1], [0, -2]])
    result = call(polynomial_kernel, X=X, Z=Z, p=1)
    result.diagnose([[2, -3]], [[1, -4]], "Every entry is 1 too large. What is c by default?")
    result.equals([[1, -4]], "Degree 1 gives the plain dot products.")
    call(polynomial_kernel, X=X, Z=Z, p=3, c=2.0).equals([[27, -8]], "Add c, then take the power.")


# %%
# HIDDEN
def test_without_c_it_is_a_power_of_the_linear_kernel(polynomial_kernel, np):
    from mlcourse.checks import call, seeded

    rng = seeded(613)
    X, Z = rng.normal(size=(4, 3)), rng.normal(size=(4, 3))
    for p in (1, 5):
        call(polynomial_kernel, X=X, Z=Z, p=p).equals((X @ Z.T) ** p, "Check the default c.")


# %%
# HIDDEN
def test_degree_two_matches_explicit_features(polynomial_kernel, np):
    from mlcourse.checks import call, seeded

    def features(A):
        A = np.column_stack([A, np.full(len(A), np.sqrt(0.7))])
        return np.einsum("ij,ik->ijk", A, A).reshape(len(A), -1)

    rng = seeded(614)
    X, Z = rng.normal(size=(5, 3)), rng.normal(size=(2, 3))
    result = call(polynomial_kernel, X=X, Z=Z, p=2, c=0.7)
    result.equals(features(X) @ features(Z).T, "Try rectangular inputs.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: rbf_kernel
# points: [1, 2, 1]
# syllabus: {KSV-4: "Compute an RBF kernel matrix without loops and without rounding above 1."}

# %% [markdown]
# ### Exercise 16: The RBF kernel, without loops
#
# Return the matrix with entries
#
# $$K_{ij} = \exp\big(-\gamma\,\|x_i - z_j\|^2\big).$$
#
# A large $\gamma$ means a *narrow* bump: $\gamma = 1/(2\,\text{width}^2)$. Write no Python loop. The
# tests look only at values, but the figures below need millions of entries. The fastest route
# expands the squared distance, so that one matrix product does most of the work. It has a catch:
# rounding can leave a squared distance slightly below 0, and **no entry of $K$ may exceed 1**.
#
# *On paper first:* $x = (1, 2)$ and $z = (3, 1)$ with $\gamma = 0.2$ give $e^{-1}$.
#
# <details><summary>Hint</summary>
#
# Multiply out $(x - z)\cdot(x - z)$. A column of shape $(n, 1)$ plus a row of shape $(m,)$
# broadcasts to $(n, m)$.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def rbf_kernel(X, Z, gamma):
    """Return K: (n, m), with every entry between 0 and 1. X: (n, d). Z: (m, d)."""
    # BEGIN SOLUTION
    squared = np.sum(X**2, axis=1)[:, None] + np.sum(Z**2, axis=1) - 2 * X @ Z.T
    return np.exp(-gamma * np.maximum(squared, 0))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case_and_a_point_with_itself(rbf_kernel, np):
    from mlcourse.checks import call

    result = call(rbf_kernel, X=np.array([[1.0, 2]]), Z=np.array([[3.0, 1], [1, 2]]), gamma=0.2)
    expected = [[0.3678794412, 1]]
    result.diagnose([[0.6394073192, 1]], expected, "That uses the distance, not its square.")
    result.equals(expected, "The squared distances are 5 and 0. Print yours.")


# %%
# HIDDEN
def test_matches_pairwise_distances(rbf_kernel, np):
    from scipy.spatial.distance import cdist

    from mlcourse.checks import call, seeded

    rng = seeded(615)
    for m, gamma in ((6, 0.3), (4, 1.7)):
        X, Z = rng.normal(size=(4, 3)) / 2, rng.normal(size=(m, 3)) / 2
        expected = np.exp(-gamma * cdist(X, Z, "sqeuclidean"))
        call(rbf_kernel, X=X, Z=Z, gamma=gamma).equals(expected, "Try rectangular inputs.")


# %%
# HIDDEN
def test_rounding_never_lifts_an_entry_above_one(rbf_kernel, np):
    from mlcourse.checks import call, seeded

    rng = seeded(616)
    X = 300 + rng.normal(size=(30, 5))
    Z = np.vstack([X, X + 1e-9 * rng.normal(size=X.shape)])
    result = call(rbf_kernel, X=X, Z=Z, gamma=0.3)
    result.equals(reference.rbf_kernel(X, Z, 0.3), "Try points far from 0.", atol=1e-7)
    result.require(result.array(30, 60).max() <= 1, "no entry above 1", "Mind the rounding.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: svm_dual
# points: [1, 3]
# syllabus: {KSV-1: "Train a soft-margin kernel SVM with a QP solver, and recover its support vectors and bias."}

# %% [markdown]
# ### Exercise 17: The dual, ready for a solver
#
# Some of our classes overlap, and nothing says that a boundary should pass through the origin of the
# feature space. So we need slack and a bias: minimise $\frac12\|w\|^2 + C\sum_i\xi_i$, with the
# slacks **summed**. Its dual is to maximise
#
# $$\sum_i\alpha_i - \frac12\sum_{i,j}\alpha_i\alpha_j\,y_iy_j\,K_{ij}
# \quad\text{subject to}\quad \sum_i\alpha_iy_i = 0,\quad 0\le\alpha_i\le C.$$
#
# The supplied solver, Clarabel, knows nothing about SVMs. It **minimises**
# $\frac12\alpha^\top P\alpha + q^\top\alpha$ subject to $A\alpha = r$ and
# $\text{lower}\le\alpha\le\text{upper}$. Return the six arrays that make it solve the dual.
#
# *On paper first:* for the points $x = 1$ with $y = -1$ and $x = 3$ with $y = +1$, and the linear
# kernel, the solver should minimise
# $\frac12(\alpha_1^2 - 6\alpha_1\alpha_2 + 9\alpha_2^2) - \alpha_1 - \alpha_2$. If $C \ge \frac12$, it
# finds $\alpha = (\frac12, \frac12)$.
#
# <details><summary>Hint</summary>
#
# Maximising a function is minimising its negative. There is one equality, so $A$ has one row.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def svm_dual(K, y, C):
    """Return P: (n, n), q: (n,), A: (1, n), r: (1,), lower: (n,) and upper: (n,).

    K: (n, n) Gram matrix of the training points. y: (n,) labels, -1 or +1.
    """
    # BEGIN SOLUTION
    n = len(y)
    return np.outer(y, y) * K, -np.ones(n), y[None, :], np.zeros(1), np.zeros(n), np.full(n, C)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(svm_dual, np):
    from mlcourse.checks import call

    result = call(svm_dual, K=np.array([[1.0, 3], [3, 9]]), y=np.array([-1, 1]), C=2.5)
    P, q, A, r, lower, upper = result.parts(6)
    scale = -q.array(2)[0]  # A positive multiple of the objective has the same minimiser.
    q.require(scale > 0, "a term that rewards large alphas", "The solver minimises.")
    q.equals([-scale, -scale], "Compare with the linear term of the paper case.")
    expected = scale * np.array([[1, -3], [-3, 9]])
    P.equals(expected, "Compare with the paper case. The solver supplies the 1/2.", atol=1e-5)
    a, b = A.array(1, 2)[0]
    A.require(a == -b != 0, "a row that makes the two alphas equal", "Write out the equality.")
    r.equals([0], "Write out the equality.")
    lower.equals([0, 0], "Each alpha has its own lower bound.")
    upper.equals([2.5, 2.5], "Each alpha has its own upper bound.")


# %%
# HIDDEN
def test_program_is_equivalent_to_the_dual(svm_dual, np):
    from mlcourse.checks import call, seeded

    rng = seeded(617)
    X, y = rng.normal(size=(7, 3)), rng.permutation([1, 1, -1, -1, -1, -1, -1])
    K = X @ X.T
    P, q, A, r, lower, upper = call(svm_dual, K=K, y=y, C=0.37).parts(6)
    scale, factor = -q.array(7)[0], A.array(1, 7)[0, 0] * y[0]
    q.require(scale > 0, "a negative linear term", "The solver minimises.")
    A.require(factor != 0, "an equality constraint", "The bias brings one.")
    wanted = reference.svm_dual(K, y, 0.37)
    P.equals(scale * wanted[0], "Check P.", atol=1e-5 * scale)
    q.equals(scale * wanted[1], "Check q.")
    A.equals(factor * wanted[2], "Check A.")
    for part, expected in zip((r, lower, upper), wanted[3:]):
        part.equals(expected, "Check the constraints.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: support_and_bias
# points: [2, 2, 1, 1]

# %% [markdown]
# ### Exercise 18: Support vectors and the bias
#
# As in Lesson 4, the solver returns neither $b$ nor exact zeros. So count $\alpha_i$ as 0 if
# $\alpha_i \le 10^{-6}C$, as $C$ if $\alpha_i \ge (1 - 10^{-6})\,C$, and as *free* otherwise. The
# **support vectors** are the points whose $\alpha_i$ does not count as 0.
#
# Let $g_i = \sum_j\alpha_jy_jK_{ij}$ be the score without its bias. (Use the multipliers as they come,
# or rounded to their bounds: either is accepted.) At the optimum
#
# $$y_i(g_i + b)\ \begin{cases}\ge 1 & \text{if } \alpha_i = 0,\\ = 1 & \text{if } \alpha_i \text{ is free},\\
# \le 1 & \text{if } \alpha_i = C.\end{cases}$$
#
# Each free point determines $b$; average over them to smooth out the solver's error. With a small $C$
# there may be **no free point**. The inequalities then confine $b$ to an interval. All of it is
# optimal and accepted, and its midpoint is the natural choice. Both classes are always present.
#
# *On paper first:* in the case of Exercise 17 with $C = 2$, $g = (1, 3)$ and $b = -2$. With
# $C = 0.25$ both multipliers equal $C$, $g = (0.5, 1.5)$, and $b$ may be anywhere in $[-1.5, -0.5]$.
#
# <details><summary>Hint</summary>
#
# For each point, find the $b$ that would put it exactly on its margin. Whether that value is a
# floor or a ceiling for $b$ depends both on its label and on which bound $\alpha_i$ has reached.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def support_and_bias(alpha, K, y, C):
    """Return the integer indices of the support vectors, in any order, and the number b.

    alpha: (n,) from the solver. K: (n, n) Gram matrix. y: (n,) labels, -1 or +1.
    """
    # BEGIN SOLUTION
    in_support = alpha > 1e-6 * C
    free = in_support & (alpha < (1 - 1e-6) * C)
    on_margin = y - K @ (alpha * y)
    if free.any():
        b = on_margin[free].mean()
    else:
        is_floor = in_support == (y < 0)
        b = (on_margin[is_floor].max() + on_margin[~is_floor].min()) / 2
    return np.flatnonzero(in_support), b
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_cases_with_a_distant_third_point(support_and_bias, np):
    from mlcourse.checks import call

    K, y = np.array([[1.0, 3, 9], [3, 9, 27], [9, 27, 81]]), np.array([-1, 1, 1])
    support, b = call(support_and_bias, alpha=np.array([0.5, 0.5, 1e-12]), K=K, y=y, C=2.0).parts(2)
    found = sorted(support.indices(None))
    support.require(found == [0, 1], "the indices 0 and 1", "A multiplier of 1e-12 counts as 0.")
    b.diagnose(2, -2, "Only the sign differs. In this course the score is g + b.")
    b.equals(-2, "Put a free point exactly on its margin.", atol=1e-6)
    _, b = call(support_and_bias, alpha=np.array([0.25, 0.25, 0]), K=K, y=y, C=0.25).parts(2)
    inside = -1.500001 <= b.number() <= -0.499999
    b.require(inside, "a number from -1.5 to -0.5", "No point is free: use the inequalities.")


# %%
# HIDDEN
def test_free_points_alone_fix_the_bias(support_and_bias, np):
    from mlcourse.checks import call, seeded

    # An optimum built backwards: choose alpha, the margins and b, then a K that yields them.
    rng, C = seeded(618), 2.5
    y = np.array([1, -1, 1, 1, 1, -1, -1, 1])
    alpha = C * np.array([1e-10, 1e-10, 1 - 1e-10, 0.3, 0.2, 1 - 1e-10, 1 - 1e-10, 0.5])
    margins, b = np.array([1.8, 2.9, -0.7, 1, 1, 0.6, 0.1, 1]), rng.uniform(2, 3)
    order = rng.permutation(8)
    y, alpha, g = y[order], alpha[order], (y * margins - b)[order]
    K = np.outer(g, g) / (g @ (alpha * y))
    support, bias = call(support_and_bias, alpha=alpha, K=K, y=y, C=C).parts(2)
    right = sorted(support.indices(None)) == list(np.flatnonzero(order >= 2))
    support.require(right, "free and capped points", "Check the tolerance.")
    bias.equals(b, "Use the free points.", atol=1e-4)


# %%
# HIDDEN
def test_tolerances_scale_with_c(support_and_bias, np):
    from mlcourse.checks import call, seeded

    rng = seeded(619)
    y, margins = np.array([1, -1, 1, -1, -1, 1]), np.array([2.5, 0.2, 1, 1, 1.4, 1])
    for C in (1e-5, 1e4):
        alpha, b = C * np.array([1e-8, 1 - 1e-8, 0.5, 4e-6, 1e-8, 0.50000399]), rng.uniform(-3, -2)
        g = y * margins - b
        K = np.outer(g, g) / (g @ (alpha * y))
        support, bias = call(support_and_bias, alpha=alpha, K=K, y=y, C=C).parts(2)
        right = sorted(support.indices(None)) == [1, 2, 3, 5]
        support.require(right, "a tolerance relative to C", "Try extreme C.")
        bias.equals(b, "Try extreme C.", atol=1e-4)


# %%
# HIDDEN
def test_without_free_points_the_bias_is_optimal(support_and_bias, np):
    from mlcourse.checks import call, seeded

    rng, C = seeded(620), 0.4
    y = np.array([1, 1, -1, -1, 1, 1, -1, -1, -1])
    alpha = C * np.array([1 - 1e-10] * 4 + [1e-10] * 5)
    # Each kind of point (capped or zero, in either class) sets an end of the interval once.
    for margins in (
        [0.95, -0.5, 0.9, 0.5, 1.7, 3, 1.6, 2, 4],
        [0.3, 0.1, 0.4, -0.6, 1.1, 3, 1.05, 2, 4],
    ):
        margins = np.array(margins)
        g = y * margins - rng.uniform(2, 3)
        K = np.outer(g, g) / (g @ (alpha * y))
        support, bias = call(support_and_bias, alpha=alpha, K=K, y=y, C=C).parts(2)
        support.require(
            sorted(support.indices(None)) == [0, 1, 2, 3], "capped points", "Check them."
        )
        hinge = np.maximum(0, 1 - y * (g + bias.number())).sum()
        least = np.maximum(0, 1 - margins).sum()
        bias.require(hinge <= least + 1e-6, "a b that minimises the primal", "Use the interval.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: svm_scores
# points: [1, 2]
# syllabus: {KSV-2: "Score new points from a kernel matrix, the support vectors' multipliers and labels, and the bias."}

# %% [markdown]
# ### Exercise 19: Prediction
#
# Training is over, and every point that is not a support vector can be thrown away. The score of a
# new point $x$ is
#
# $$f(x) = \sum_{j\,\in\,\text{support}}\alpha_j\,y_j\,k(x, x_j) + b .$$
#
# You are given the kernel values between $m$ new points (rows) and the $S$ support vectors
# (columns). Return the scores themselves, not their signs.
#
# *On paper first:* continue the case with $\alpha = (\frac12, \frac12)$ and $b = -2$. The new point
# $x = 5$ has kernel values $(5, 15)$ and scores 3.
#
# <details><summary>Hint</summary>
#
# Two of the three factors in the sum are the same for every new point.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def svm_scores(K_new, alpha, y, b):
    """Return the (m,) scores. K_new: (m, S). alpha, y: (S,), for the support vectors only."""
    # BEGIN SOLUTION
    return K_new @ (alpha * y) + b
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(svm_scores, np):
    from mlcourse.checks import call

    alpha, y = np.array([0.5, 0.5]), np.array([-1, 1])
    result = call(svm_scores, K_new=np.array([[5.0, 15]]), alpha=alpha, y=y, b=-2.0)
    result.diagnose([8], [3], "Both support vectors voted for +1. Where do their labels come in?")
    result.equals([3], "Work the paper case by hand, bias included.")


# %%
# HIDDEN
def test_matches_the_primal_score(svm_scores, np):
    from mlcourse.checks import call, seeded

    rng = seeded(621)
    X, alpha, y = rng.normal(size=(5, 3)), rng.uniform(0.1, 2, 5), np.array([1, -1, -1, 1, -1])
    for m, b in ((7, 4.2), (5, -3.1)):
        Z = rng.normal(size=(m, 3))
        result = call(svm_scores, K_new=Z @ X.T, alpha=alpha, y=y, b=b)
        result.equals(Z @ (X.T @ (alpha * y)) + b, "Check the labels and the bias.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The next cell joins your pieces to the solver. The one after it examines the result in two
# independent ways, on the noisy Gaussians. The **duality gap** between the primal and the dual
# objective is 0 only at the optimum, and scikit-learn's `SVC` solves the same problem by a quite
# different algorithm.


# %%
def solve_program(P, q, A, r, lower, upper):
    """Minimise x'Px / 2 + q'x subject to Ax = r and lower <= x <= upper, with Clarabel."""
    P, A = (sparse.csc_matrix(np.asarray(M, dtype=float)) for M in (P, A))
    q, r, lower, upper = (np.asarray(v, dtype=float) for v in (q, r, lower, upper))
    x = solve_qp(P, q, A=A, b=r, lb=lower, ub=upper, solver="clarabel", max_threads=1)
    if x is None:
        raise ValueError("The solver found no solution. Check your kernel and svm_dual.")
    return x


def fit_svm(kernel, X, y, C):
    """Train your SVM. Return its score function, all the multipliers and the support indices."""
    K = np.asarray(kernel(X, X))
    alpha = solve_program(*svm_dual(K, y, C))
    support, b = support_and_bias(alpha, K, y, C)

    def score(X_new):
        K_new = np.asarray(kernel(X_new, X[support]))
        return np.asarray(svm_scores(K_new, alpha[support], y[support], b))

    return score, alpha, support


def polynomial(p, c):
    """Return your polynomial kernel as a function of X and Z alone."""
    return lambda X, Z: polynomial_kernel(X, Z, p, c)


def rbf(gamma):
    """Return your RBF kernel as a function of X and Z alone."""
    return lambda X, Z: rbf_kernel(X, Z, gamma)


# %%
if grader.ready("rbf_kernel", "svm_dual", "support_and_bias", "svm_scores"):
    (X, y), X_new = TRAIN["Gaussians"], TEST["Gaussians"][0]
    certificates = []
    print("     C   support vectors   relative gap   largest difference from SVC's scores")
    for C in (0.1, 3.0, 100.0):
        score, alpha, support = fit_svm(rbf(2.0), X, y, C)
        squared_norm = (alpha * y) @ (score(X) - support_and_bias(alpha, rbf(2.0)(X, X), y, C)[1])
        primal = squared_norm / 2 + C * np.maximum(0, 1 - y * score(X)).sum()
        gap = (primal - (alpha.sum() - squared_norm / 2)) / primal
        library = SVC(C=C, gamma=2.0, tol=1e-8).fit(X, y)
        difference = np.abs(score(X_new) - library.decision_function(X_new)).max()
        certificates.append((gap, difference))
        print(f"{C:6g}   {len(support):15d}   {gap:12.1e}   {difference:.1e}")
    print("Expect gaps below 1e-4 in size, and differences below 1e-2.")

# %% [markdown]
# The parabola's boundary has degree 2, so it ought to be easy for a polynomial kernel. Here are four
# attempts, all with $C = 100$.

# %%
if grader.ready("polynomial_kernel", "svm_dual", "support_and_bias", "svm_scores"):
    X, y = TRAIN["parabola"]
    parabola_accuracy = {}
    fig, axes = plt.subplots(1, 4, figsize=(11, 4))
    for ax, (p, c) in zip(axes, [(2, 0), (3, 0), (2, 1), (3, 1)]):
        score = fit_svm(polynomial(p, c), X, y, 100.0)[0]
        parabola_accuracy[p, c] = accuracy_on_test(score, "parabola")
        draw_plane(ax, X, y, f"$p$ = {p}, $c$ = {c}: {parabola_accuracy[p, c]:.1%}", score)
    fig.suptitle("Polynomial SVMs on the parabola, with their test accuracy")
    class_legend(fig)
    plt.show()

    plain, shifted = (fit_svm(polynomial(1, c), X, y, 100.0)[0](X) for c in (0, 5))
    shift_effect = np.abs(plain - shifted).max()
    print(f"At degree 1, moving c from 0 to 5 changes the scores by at most {shift_effect:.0e}.")

# %% [raw]
# # BEGIN QUESTION
# name: the_constant
# manual: true
# points: 4
# rubric:
#   - {id: symmetry, points: 1, text: "With c = 0 the score less its bias is even or odd with p, as each kernel term is."}
#   - {id: parabola, points: 1, text: "Uses that symmetry to explain both failures, and says that c > 0 supplies the lower degrees."}
#   - {id: dual, points: 1, text: "The added term in the dual is c times the square of the constrained sum, so it vanishes."}
#   - {id: scores, points: 1, text: "The same constraint removes c from the scores, and so from the bias."}

# %% [markdown]
# ### Question 20: What the constant is for
#
# **(a)** With $c = 0$, how are $f(x) - b$ and $f(-x) - b$ related? Use your answer to explain the two
# left-hand panels, and say what $c = 1$ adds to the features.
#
# **(b)** At degree 1, $c$ changes every entry of $K$. Prove that it changes neither the set of
# optimal $\alpha$ nor any score of an SVM that has a bias.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Since $(-x\cdot x_j)^p = (-1)^p(x\cdot x_j)^p$ in every term,
# $f(-x) - b = (-1)^p\,(f(x) - b)$. For $p = 2$ the points $x$ and $-x$ always get the same label, yet
# the parabola puts many such pairs, $(0, 0.9)$ and $(0, -0.9)$ for example, in different classes. For
# $p = 3$, $f(x) + f(-x) = 2b$ and $f(0) = b$, so $x$ and $-x$ cannot both be in the class opposite to
# the origin's. Yet the origin is positive and both $(0.9, 0)$ and $(-0.9, 0)$ are negative. With
# $c = 0$ the features are the monomials of degree *exactly* $p$. The binomial expansion of
# $(x\cdot z + 1)^p$ brings in all degrees *up to* $p$, and the rule $x_2 - 2x_1^2 + 0.6 > 0$ needs
# both degree 1 and degree 2.
#
# **(b)** Replacing $K_{ij}$ by $K_{ij} + c$ changes the dual objective by
# $-\frac c2\sum_{i,j}\alpha_i\alpha_jy_iy_j = -\frac c2\big(\sum_i\alpha_iy_i\big)^2$, which is 0 at
# every feasible $\alpha$. The feasible set does not involve $K$, so the maximisers are the same. The
# score without its bias changes by $c\sum_j\alpha_jy_j = 0$, at training points and new points
# alike. So $b$, which is computed from those scores, is unchanged, and so is $f$. The constant
# feature that $c$ adds does a job that the unpenalised bias already does for free.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# The RBF kernel has a dial of its own. Here it is on the sine wave, with $C = 10$. The dashed curves
# are the margins, $f = \pm1$, and the support vectors are circled. Use the slider to fill in the
# gaps between the panels.

# %%
if grader.ready("rbf_kernel", "svm_dual", "support_and_bias", "svm_scores"):

    def draw_rbf(ax, gamma):
        X, y = TRAIN["sine wave"]
        score, _, support = fit_svm(rbf(gamma), X, y, 10.0)
        train, test = np.mean(y * score(X) > 0), accuracy_on_test(score, "sine wave")
        title = f"$\\gamma$ = {gamma:.4g}: {len(support)} support vectors"
        draw_plane(ax, X, y, f"{title}\ntraining {train:.1%}, test {test:.1%}", score, margins=True)
        ax.scatter(*X[support].T, 50, "none", edgecolors="black", linewidths=0.5)
        return train, test, len(support)

    fig, axes = plt.subplots(1, 3, figsize=(11, 5.2))
    gamma_results = {gamma: draw_rbf(ax, gamma) for ax, gamma in zip(axes, (0.1, 10, 1000))}
    fig.suptitle("RBF SVMs on the sine wave")
    class_legend(fig)
    plt.show()

# %%
if grader.ready("rbf_kernel", "svm_dual", "support_and_bias", "svm_scores"):

    def redraw_rbf(gamma):
        fig, ax = plt.subplots(figsize=(4.5, 5.5))
        draw_rbf(ax, gamma)
        class_legend(fig)

    plots.slider(redraw_rbf, "γ", np.logspace(-1, 3, 13), start=2)

# %% [raw]
# # BEGIN QUESTION
# name: the_width
# manual: true
# points: 3
# rubric:
#   - {id: small, points: 1, text: "Small gamma: bumps wider than the data underfit, and the many points that violate the margin are support vectors."}
#   - {id: large, points: 1, text: "Large gamma: K is nearly the identity, each point must support itself, and away from the data the score is b."}
#   - {id: choice, points: 1, text: "Training accuracy picks the largest gamma, because memorising the sample is perfect by that measure."}

# %% [markdown]
# ### Question 21: Too wide, too narrow
#
# **(a)** Both outer panels use more support vectors than the middle one, for opposite reasons. Give
# the reason at $\gamma = 0.1$.
#
# **(b)** Give the reason at $\gamma = 1000$. What does $K$ look like there, and what decides the label
# of a point far from all the training points?
#
# **(c)** Which of the three would training accuracy choose, and why?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** At $\gamma = 0.1$ the width is $1/\sqrt{0.2} \approx 2.2$, more than the side of the square. At this
# $C$ the score can bend very little, the boundary is almost straight, and the model underfits. Many
# points are misclassified or inside the margin, and each of those has $\alpha_i = C$.
#
# **(b)** At $\gamma = 1000$ the width is about 0.02, less than the usual gap between neighbours, so $K$ is
# close to the identity. Hardly any point gets help from another: to reach its margin it needs a bump
# of its own, and so it is a support vector. Far from the data all the kernel values vanish and
# $f(x) = b$, so the sign of the bias labels most of the plane, with islands round the points of the
# other class. The model has memorised the sample.
#
# **(c)** Training accuracy would choose $\gamma = 1000$. It is measured exactly at the centres of the bumps,
# where memorising is perfect, and cannot see what happens between them. The test accuracy there is
# the worst of the three.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. A fair contest
#
# Every contestant has dials, and each deserves its best setting. But the test points may be used
# only once, to report the result. **Cross-validation** makes held-out data from the training set
# alone: split it into $k$ folds, and let each fold in turn judge a model trained on the others.
#
# To treat networks and SVMs alike, we hide each behind one kind of function, a *learner*:
#
# ```python
# scores = learn(setting, X_train, y_train, X_new)
# ```
#
# It trains afresh with the given setting, on labels $\pm1$, and returns an array with one score for
# each row of `X_new`. As always, **a score of 0 or more predicts $+1$**. Accuracies are fractions
# between 0 and 1.

# %% [raw]
# # BEGIN QUESTION
# name: make_folds
# points: [1, 2]

# %% [markdown]
# ### Exercise 22: Folds
#
# Split the indices $0, \dots, n-1$ into $k$ folds, where $2 \le k \le n$. Every index belongs to
# exactly one fold, and the sizes of the folds differ by at most 1. Data often arrive sorted by class
# or by date, so let `rng`, and nothing else, decide which indices go together.
#
# *On paper first:* $n = 7$ and $k = 3$ give folds of sizes 3, 2 and 2, in any order.
#
# <details><summary>Hint</summary>
#
# Shuffle first, then cut or deal. Take care of the remainder when $k$ does not divide $n$.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def make_folds(n, k, rng):
    """Return a list of k integer arrays: the indices in each fold."""
    # BEGIN SOLUTION
    return np.array_split(rng.permutation(n), k)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_seven_indices_in_three_folds(make_folds, np):
    from mlcourse.checks import call

    result = call(make_folds, n=7, k=3, rng=np.random.default_rng(0))
    folds = [fold.indices(None) for fold in result.parts(3)]
    once = sorted(np.concatenate(folds)) == [0, 1, 2, 3, 4, 5, 6]
    result.require(once, "each of 0 to 6 exactly once", "Look for a lost or a repeated index.")
    even = sorted(map(len, folds)) == [2, 2, 3]
    result.require(even, "folds of sizes 3, 2 and 2", "Spread the remainder over the folds.")


# %%
# HIDDEN
def test_folds_are_an_even_partition_chosen_by_rng(make_folds, np):
    from mlcourse.checks import call, seeded

    partitions = []
    for n, k, stream in ((23, 4, 622), (23, 4, 622), (23, 4, 623), (5, 5, 624)):
        result = call(make_folds, n=n, k=k, rng=seeded(stream))
        folds = [fold.indices(None).tolist() for fold in result.parts(k)]
        result.require(sorted(sum(folds, [])) == list(range(n)), "a partition", "Count indices.")
        sizes = [len(fold) for fold in folds]
        result.require(max(sizes) - min(sizes) <= 1, "even sizes", "Spread the remainder.")
        partitions.append(set(map(frozenset, folds)))
    follows_rng = partitions[0] == partitions[1] != partitions[2]
    result.require(follows_rng, "folds that depend on rng alone", "Shuffle with rng.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: cross_validate
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 23: Cross-validation
#
# For each fold, call the learner once: train on all the rows *outside* the fold, and score the rows
# inside it. Return the plain mean of the $k$ accuracies, so that every fold has the same weight
# whatever its size. The folds are given to you, so that all settings and all models can be judged on
# the same splits.
#
# *On paper first:* take the labels $(+1, +1, +1, -1, -1)$ and the folds $\{0, 1, 3\}$ and $\{2, 4\}$.
# A learner that scores every point with the *sum of its training labels* gives the first fold 0 and
# the second 1. The accuracies are $\frac23$ and $\frac12$, and the result is $\frac7{12}$.
#
# <details><summary>Hint</summary>
#
# A Boolean mask or `np.delete` gives you the other rows. What does `np.sign` do with 0?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def cross_validate(learn, setting, X, y, folds):
    """Return the mean held-out accuracy. X: (n, d). y: (n,) labels. folds: index arrays."""
    # BEGIN SOLUTION
    accuracies = []
    for fold in folds:
        rest = np.delete(np.arange(len(y)), fold)
        scores = learn(setting, X[rest], y[rest], X[fold])
        accuracies.append(np.mean(np.where(scores >= 0, 1, -1) == y[fold]))
    return np.mean(accuracies)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(cross_validate, np):
    from mlcourse.checks import call

    trained_on = []

    def learn(setting, X_train, y_train, X_new):
        trained_on.append(sorted(np.ravel(X_train).tolist()))
        return np.full(len(X_new), float(np.sum(y_train)))

    X, y = np.arange(5.0).reshape(5, 1), np.array([1, 1, 1, -1, -1])
    folds = [np.array([0, 1, 3]), np.array([2, 4])]
    result = call(cross_validate, learn=learn, setting=1.0, X=X, y=y, folds=folds)
    result.require(
        sorted(trained_on) == [[0, 1, 3], [2, 4]],
        "one fit on the rows 2, 4 and one on the rows 0, 1, 3",
        "Print the rows that you hand to the learner.",
    )
    result.diagnose(0.6, 7 / 12, "That weights the folds by their sizes.")
    result.equals(7 / 12, "Compare each fold with the paper case. What does a score of 0 predict?")


# %%
# HIDDEN
def test_each_fold_judges_a_fit_on_the_others(cross_validate, np):
    from mlcourse.checks import call, seeded

    rng = seeded(625)
    X, y = rng.normal(size=(11, 2)), rng.permutation([1] * 4 + [-1] * 7)
    folds = np.split(rng.permutation(11), [4, 8])
    label = dict(zip(X[:, 0], y))
    wrong = X[[folds[0][0], folds[2][0], folds[2][1]], 0]
    seen = []

    def learn(setting, X_train, y_train, X_new):
        seen.append((sorted(zip(np.asarray(X_train)[:, 0], y_train)), setting))
        return np.array([label[x] * (-0.3 if x in wrong else 0.4) for x, _ in X_new])

    result = call(cross_validate, learn=learn, setting=0.7, X=X, y=y, folds=folds)
    wanted = [(sorted(zip(np.delete(X[:, 0], f), np.delete(y, f))), 0.7) for f in folds]
    result.require(sorted(seen) == sorted(wanted), "fits on the other folds", "Check the rows.")
    result.equals((3 / 4 + 1 + 1 / 3) / 3, "Average over the folds.")


# %%
# HIDDEN
def test_a_zero_score_predicts_plus_one(cross_validate, np):
    from mlcourse.checks import call

    def learn(setting, X_train, y_train, X_new):
        return np.full(len(X_new), 0.0 if len(X_train) < 7 else -1.0)

    X, y = np.arange(14.0).reshape(7, 2), np.array([1, 1, -1, 1, 1, 1, -1])
    folds = [np.array([6, 0, 2]), np.array([1, 3]), np.array([5, 4])]
    result = call(cross_validate, learn=learn, setting=2, X=X, y=y, folds=folds)
    result.equals(7 / 9, "Mind the tie rule.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: tune_and_test
# points: [1, 2, 1]
# syllabus: {CMP-1: "Tune a network and three SVMs by cross-validation on ten planar data sets, and explain which works when."}

# %% [markdown]
# ### Exercise 24: Tune, refit, test
#
# Now write the rules of the contest.
#
# 1. Rate each setting with `estimate(setting, X, y)`, which returns its cross-validated accuracy on
#    the data that you hand it. Choose the best. On a tie choose the **earliest**, since we shall list
#    the simpler settings first.
# 2. Call the learner once, to refit that setting on the **whole** training set and score the test
#    points.
# 3. Return the position of the chosen setting in the list, and its test accuracy.
#
# *On paper first:* estimates of $0.7, 0.9, 0.9$ choose position 1. If the refitted model gives the
# scores $2, 0, -1, -3, 4$ to test points labelled $+1, +1, -1, -1, -1$, its accuracy is $0.8$.
#
# <details><summary>Hint</summary>
#
# `X_test` and `y_test` should each appear just once in your code. Read what `np.argmax` does
# with ties.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def tune_and_test(estimate, learn, settings, X, y, X_test, y_test):
    """Return the integer index of the chosen setting, and its accuracy on the test set."""
    # BEGIN SOLUTION
    best = int(np.argmax([estimate(setting, X, y) for setting in settings]))
    scores = learn(settings[best], X, y, X_test)
    return best, np.mean(np.where(scores >= 0, 1, -1) == y_test)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(tune_and_test, np):
    from mlcourse.checks import call

    def estimate(setting, X, y):
        return {"a": 0.7, "b": 0.9, "c": 0.9}[setting]

    def learn(setting, X_train, y_train, X_new):
        return np.asarray(X_new)[:, 0]

    train = {"X": np.array([[1.0], [-1]]), "y": np.array([1, -1])}
    test = {
        "X_test": np.array([[2.0], [0], [-1], [-3], [4]]),
        "y_test": np.array([1, 1, -1, -1, -1]),
    }
    result = call(
        tune_and_test, estimate=estimate, learn=learn, settings=["a", "b", "c"], **train, **test
    )
    best, accuracy = result.parts(2)
    best.equals(1, "Return the position of the first of the best settings.")
    accuracy.diagnose(0.9, 0.8, "That is the estimate, not the accuracy on the test points.")
    accuracy.equals(0.8, "Compare with the paper case. What does a score of 0 predict?")


# %%
# HIDDEN
def test_tuning_and_refit_see_exactly_the_training_set(tune_and_test, np):
    from mlcourse.checks import call, seeded

    rng = seeded(626)
    X, y = rng.normal(size=(8, 2)), rng.permutation([1] * 3 + [-1] * 5)
    y_test = rng.permutation([1, 1, 1, -1, -1])
    X_test = np.column_stack([y_test * [1, 1, -1, 1, 1] * 0.3, y_test])
    ratings, rows, fitted = {0.1: 0.6, 5.0: 0.5, 2.0: 0.85, 9.0: 0.7}, [], []

    def estimate(setting, X_train, y_train):
        rows.append(sorted(zip(np.asarray(X_train)[:, 0], y_train)))
        return ratings[setting]

    def learn(setting, X_train, y_train, X_new):  # The setting that rates best tests worst.
        rows.append(sorted(zip(np.asarray(X_train)[:, 0], y_train)))
        fitted.append(setting)
        return np.asarray(X_new)[:, 0 if setting == 2.0 else 1]

    data = {"X": X, "y": y, "X_test": X_test, "y_test": y_test}
    result = call(tune_and_test, estimate=estimate, learn=learn, settings=list(ratings), **data)
    honest = 2.0 in fitted and all(seen == sorted(zip(X[:, 0], y)) for seen in rows)
    result.require(honest, "tuning and a refit on the training set", "Check what you hand over.")
    result.equals((2, 0.8), "Choose by the estimate.")


# %%
# HIDDEN
def test_ties_between_settings_and_between_classes(tune_and_test, np):
    from mlcourse.checks import call

    def estimate(setting, X_train, y_train):
        return 0.5 if setting == (2 if len(X_train) == 6 else 3) else 0.75

    def learn(setting, X_train, y_train, X_new):
        return np.full(len(X_new), 0.0 if setting == 3 and len(X_train) == 6 else -1.0)

    train = {"X": np.ones((6, 2)), "y": np.array([1, -1, 1, -1, -1, -1])}
    test = {"X_test": np.zeros((5, 2)), "y_test": np.array([1, 1, -1, 1, 1])}
    result = call(
        tune_and_test, estimate=estimate, learn=learn, settings=[3, 2, 7, 1], **train, **test
    )
    result.equals((0, 0.8), "Mind both tie rules.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Here are the four contestants, built entirely from your functions. The network has hidden layers of
# 20 and 12 units and takes 1000 steps from one fixed random start; its dial is the penalty $\lambda$.
# The polynomial SVM uses $c = 1$, for the reason that you found in Question 20.
#
# **Before you run the contest,** look back at the ten data sets and guess which models will fail on
# which. With three folds the run fits 520 models, and takes up to half a minute.


# %%
def fit_network(lam, X, y, seed=0):
    """Train your network, with the labels turned into 0 and 1. Return its score function."""
    sizes = (2, 20, 12, 1)
    start = flatten(initial_layers(sizes, 12.0, np.random.default_rng(seed)))
    gradient = partial(gradient_at, sizes=sizes, X=X, t=(y + 1) // 2, lam=lam)
    theta = np.asarray(momentum_descent(gradient, start, 1.0, 0.95, 1000))
    return lambda X_new: np.asarray(forward(unflatten(theta, sizes), X_new)[1])


def learn_network(setting, X, y, X_new):
    return fit_network(setting["λ"], X, y)(X_new)


def learn_linear(setting, X, y, X_new):
    return fit_svm(polynomial(1, 0.0), X, y, setting["C"])[0](X_new)


def learn_polynomial(setting, X, y, X_new):
    return fit_svm(polynomial(setting["p"], 1.0), X, y, setting["C"])[0](X_new)


def learn_rbf(setting, X, y, X_new):
    return fit_svm(rbf(setting["γ"]), X, y, setting["C"])[0](X_new)


# %%
CONTESTANTS = {
    "linear SVM": (learn_linear, [{"C": C} for C in (1.0, 100.0)]),
    "polynomial SVM": (
        learn_polynomial,
        [{"p": p, "C": C} for p in (2, 3, 4) for C in (1.0, 100.0)],
    ),
    "RBF SVM": (learn_rbf, [{"γ": gamma, "C": C} for gamma in (1, 5, 25) for C in (1.0, 100.0)]),
    "network": (learn_network, [{"λ": lam} for lam in (1e-3, 1e-5)]),
}
CONTEST_NEEDS = ["forward", "backprop", "initial_layers", "momentum_descent", "polynomial_kernel"]
CONTEST_NEEDS += ["rbf_kernel", "svm_dual", "support_and_bias", "svm_scores"]
CONTEST_NEEDS += ["make_folds", "cross_validate", "tune_and_test"]

# %%
if grader.ready(*CONTEST_NEEDS):
    folds = make_folds(200, 3, np.random.default_rng(6))
    chosen, accuracy, seconds = {}, {}, dict.fromkeys(CONTESTANTS, 0.0)
    for name, model in plots.progress(list(product(NAMES, CONTESTANTS)), "Tuning"):
        learn, settings = CONTESTANTS[model]

        def estimate(setting, X, y, learn=learn):
            return cross_validate(learn, setting, X, y, folds)

        began = time.process_time()
        best, accuracy[name, model] = tune_and_test(
            estimate, learn, settings, *TRAIN[name], *TEST[name]
        )
        chosen[name, model] = settings[int(best)]
        seconds[model] += (time.process_time() - began) / (len(folds) * len(settings) + 1)

    print(f"\n{'test accuracy':14}" + "".join(f"{model:>16}" for model in CONTESTANTS))
    for name in NAMES:
        print(f"{name:14}" + "".join(f"{accuracy[name, model]:16.1%}" for model in CONTESTANTS))
    print(
        f"{'ms per fit':14}" + "".join(f"{1000 * s / len(NAMES):16.0f}" for s in seconds.values())
    )

# %%
if grader.ready(*CONTEST_NEEDS):

    def draw_boundaries(names):
        """Draw each contestant's refitted model on these data sets, one set to a row."""
        fig, axes = plt.subplots(len(names), 4, figsize=(10, 2.7 * len(names) + 1.2), squeeze=False)
        panels = list(zip(axes.flat, product(names, CONTESTANTS)))
        for ax, (name, model) in plots.progress(panels, "Drawing"):
            setting = chosen[name, model]
            dials = ", ".join(f"{dial} = {value:g}" for dial, value in setting.items())
            score = partial(CONTESTANTS[model][0], setting, *TRAIN[name])
            draw_plane(ax, *TRAIN[name], f"{model}: {accuracy[name, model]:.1%}\n{dials}", score)
        for ax, name in zip(axes[:, 0], names):
            ax.set_ylabel(f"{name}\n$x_2$", fontsize=12)
        fig.suptitle("Boundaries and training points, with test accuracy and the setting chosen")
        class_legend(fig)
        return fig

    draw_boundaries(NAMES)
    plt.show()

# %% [markdown]
# One thing is hidden in that figure. An SVM's problem is convex, but the network's column shows only
# what happened from one random start. Here is that run on the spirals again (seed 0), beside
# four that differ only in their initial weights.

# %%
if grader.ready(*CONTEST_NEEDS):
    X, y = TRAIN["spirals"]
    restart_accuracy = []
    fig, axes = plt.subplots(1, 5, figsize=(11, 3.5))
    for seed, ax in enumerate(axes):
        score = fit_network(chosen["spirals", "network"]["λ"], X, y, seed)
        restart_accuracy.append(accuracy_on_test(score, "spirals"))
        draw_plane(ax, X, y, f"seed {seed}: {restart_accuracy[-1]:.1%}", score)
    fig.suptitle("One network from five random starts, with its test accuracy")
    class_legend(fig)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: what_works_when
# manual: true
# points: 7
# rubric:
#   - {id: linear, points: 1.5, text: "Linear is enough for the half-plane and the Gaussians, whose best boundary is a line despite the overlap, and little better than chance on XOR, disc, ring, checkerboard and spirals."}
#   - {id: polynomial, points: 2, text: "Ties the polynomial's successes to the degree of the boundary, writes a quartic for the ring or the checkerboard, and explains the failure on the spirals."}
#   - {id: rbf, points: 1, text: "RBF is good on every set because it is local and gamma adapts its scale."}
#   - {id: network, points: 1.5, text: "The network can match it, at a higher cost per fit and with results that depend on the start."}
#   - {id: advice, points: 1, text: "Gives a reasoned choice for both sizes, noting that the Gram matrix grows with the square of n."}

# %% [markdown]
# ### Question 25: What works when
#
# Write the report on the contest, with evidence from your table and figures.
#
# **(a)** Where is the linear SVM enough, and where is it little better than guessing? The Gaussians
# are not linearly separable, so why does no model clearly beat it there?
#
# **(b)** Where does the polynomial SVM excel? Write down a polynomial of degree 4 whose sign gives
# the ring or the checkerboard, and explain why no polynomial of that degree can give the spirals.
#
# **(c)** Compare the RBF SVM and the network in accuracy, cost and reliability.
#
# **(d)** Which would you try first on a new problem with 500 examples? And with five million?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# This describes one run. Other folds and random starts change the details.
#
# **(a)** A line is enough for the half-plane, the only separable set, and for the Gaussians. Two
# Gaussians with the same covariance have a linear log-odds, so the best possible boundary *is* a
# line. The errors that remain come from the overlap, and a more flexible model can only fit noise. On
# XOR, the disc, the ring and the checkerboard both classes are spread symmetrically about the same
# centre, and a line does little better than guessing the larger class. (On XOR it can reach about
# 70% by cutting off one corner.) It is as helpless on the spirals. On the parabola, the sine wave and
# the moons it catches the trend and misses the bends.
#
# **(b)** It excels when the true boundary has low degree, because it then has the right features and
# few others. XOR ($-x_1x_2$), the disc and the parabola have degree 2. With $\rho = x_1^2 + x_2^2$ the
# ring is the sign of $(\rho - 0.45^2)(0.92^2 - \rho)$, and the checkerboard is the sign of
# $(x_1^2 - \frac19)(x_2^2 - \frac19)$; cross-validation picks degree 4 for both. Along any straight
# line a polynomial of degree 4 changes sign at most four times. A line through the centre of the
# spirals meets about eight arms of alternating class, so the polynomial must fail there.
#
# **(c)** The RBF SVM is good on all ten sets. It assumes only that nearby points share a label, and
# cross-validation picks how near: the narrowest kernel goes to the spirals. The network is about as
# accurate on most sets. But each fit costs several times as much, we had to fix its architecture, step
# size, momentum and number of steps as well as tune $\lambda$, and its result depends on the start:
# on the spirals most starts reach about 90%, but an unlucky one stalls near 65%, and no two draw the
# same boundary. The SVM's convex problem gives the same classifier every time.
#
# **(d)** With 500 examples, a linear model as a baseline and then the RBF SVM: it has two dials, fits
# are quick, and there are no local minima. With five million the Gram matrix has $2.5\times10^{13}$
# entries, and prediction slows as the support vectors multiply. A gradient of the network costs
# time linear in $n$, less with mini-batches, and its prediction cost does not depend on $n$, so it is
# the natural choice. Ten small planar problems say little about images or text, where learned
# features matter far more.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: trusting_the_table
# manual: true
# points: 3
# rubric:
#   - {id: noise, points: 1, text: "Computes a standard error of about 1.5 points and concludes that the gap is too small to rank the models."}
#   - {id: leakage, points: 1, text: "The best of several noisy test scores is biased upwards, and more so for the model with more settings."}
#   - {id: refit, points: 1, text: "Each fold's model saw only two thirds of the data; the refit uses all of it."}

# %% [markdown]
# ### Question 26: How far to trust the table
#
# **(a)** Estimate the standard error of an accuracy of 95% measured on 200 test points. Does 96%
# against 95% show that one model is better?
#
# **(b)** It would have been quicker to try every setting on the test set and report the best. What
# would be wrong with those figures, and would all four contestants be affected equally?
#
# **(c)** Why refit, when cross-validation has already trained three models with the chosen setting?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The number of correct points is binomial, so the standard error is
# $\sqrt{0.95\times0.05/200} \approx 0.015$, or 1.5 percentage points. The gap of one point is two test
# examples. Even a paired comparison, which uses the fact that both models saw the same points, could
# not make that significant. Only the large gaps in the table are findings.
#
# **(b)** Each test accuracy is the true accuracy plus noise. Taking the largest selects lucky noise as
# well as good settings, so the figure is too high on average and no longer estimates the accuracy on
# new data. The bias tends to grow with the number of different settings tried, so the polynomial and
# RBF SVMs, with six each, would gain on the linear SVM and the network, with two.
#
# **(c)** Each of those models saw only about 133 of the 200 points, and picking the one with the best fold
# would select on noise again. Cross-validation chooses a *setting*. The model that we deliver should
# learn from all the training data, which usually makes it a little better, and that is the model
# that the test should measure.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - A hidden layer and a kernel do the same job: they move the data to where a linear rule works. One
#   learns the move, and the other fixes it in advance.
# - Backpropagation is the chain rule with its intermediate results shared, and you can test any
#   gradient that you write before you trust it.
# - A kernel SVM is a kernel matrix, a quadratic program and a little care with the bias. A duality
#   gap tells you when you have solved it.
# - You can run a comparison in which the test set is used once, and read it with its noise in mind.
#
# Every model here was tested on points drawn just like its training data. In Lesson 7 an opponent
# chooses the test points.
