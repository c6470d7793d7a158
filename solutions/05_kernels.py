# %% [raw]
# # ASSIGNMENT CONFIG
# name: 05_kernels
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 5: Learning from a table of similarities
#
# Suppose that you are never shown the data. All you get is a table that says how alike each pair of
# examples is. Lesson 4 showed that an SVM can live on such a table, provided that its entries are
# inner products of some features, even features that nobody could write down.
#
# That leaves two questions. Which tables can be trusted? You will put six recipes for new kernels on
# trial, and a referee will examine your evidence. And is the SVM the only learner that can work this
# way? You will rebuild the Perceptron and logistic regression so that they never touch a feature,
# and then set logistic regression against the SVM on 569 breast tumours.
#
# **Goals.** After this lesson you can
#
# - prove that a function is a kernel with a feature map, or refute it with a counter-example;
# - turn a linear learning rule into one that needs only a kernel;
# - choose a safe step size for kernel logistic regression;
# - say what you gain and lose by choosing it over a kernel SVM.
#
# **Prerequisites.** Logistic regression and its Hessian (Lesson 1), gradient descent (Lesson 2), the
# Perceptron (Lesson 3), the SVM dual (Lesson 4), and the eigenvalues of symmetric matrices.
#
# **Expected time.** About 6 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
from functools import partial
from inspect import signature

import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from mlcourse import plots

plots.use_style()

# %% [markdown]
# ## 1. Which tables can be trusted?
#
# A function $k(x, z)$ and points $x_1, \dots, x_n$ give a table, the **Gram matrix**
# $K_{ij} = k(x_i, x_j)$. We call $k$ a **valid kernel** if, for every finite list of points, $K$ is
# symmetric and **positive semidefinite** (PSD):
#
# $$c^\top K c \ge 0 \quad \text{for all } c \in \mathbb{R}^n.$$
#
# Equality is allowed. Every valid kernel is an inner product,
# $k(x, z) = \varphi(x) \cdot \varphi(z)$, for some **feature map** $\varphi$, which may have
# infinitely many coordinates. You may use this theorem without proof. We stack the feature vectors
# $\varphi(x_i)$ as the rows of a matrix $\Phi$. (Lesson 4 called the feature map $\psi$, because its
# examples had weights $\varphi_i$. There are no such weights here.)
#
# Two valid kernels appear throughout, both supplied by scikit-learn: the linear kernel $x \cdot z$
# and the RBF kernel $\exp(-\gamma \lVert x - z \rVert^2)$ with $\gamma > 0$. One more fact is yours
# to use: an RBF Gram matrix of distinct points is invertible.

# %% [raw]
# # BEGIN QUESTION
# name: witness
# points: [1, 0, 2, 1, 1]

# %% [markdown]
# ### Exercise 1: Call a witness
#
# One vector $c$ with $c^\top K c < 0$ is enough to convict a table. Scaling $c$ cannot change that
# sign, so we look for the most damaging witness of unit length:
#
# $$\min_{\lVert c \rVert = 1} c^\top K c.$$
#
# Given any symmetric $K$, return a minimiser and the minimum, whether or not it is negative. The
# norm is Euclidean. There are always several minimisers, and any of them will do.
#
# *On paper first:* for $K = \begin{pmatrix} 1 & 2 \\ 2 & 1 \end{pmatrix}$ the minimum is $-1$,
# reached at $c = (1, -1)/\sqrt2$.
#
# <details><summary>Hint</summary>
#
# Write $c$ in an orthonormal basis of eigenvectors of $K$. Where should all of its length go? NumPy has
# an eigensolver made for symmetric matrices: read how it lays out what it returns.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def witness(K):
    """Return (c, value): an (n,) unit vector that minimises c @ K @ c, and that minimum.

    K: (n, n) symmetric.
    """
    # BEGIN SOLUTION
    eigenvalues, eigenvectors = np.linalg.eigh(K)
    return eigenvectors[:, 0], eigenvalues[0]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(witness, np):
    from mlcourse.checks import call

    c, value = call(witness, K=np.array([[1.0, 2], [2, 1]])).parts(2)
    value.diagnose(3, -1, "That is the largest value on the unit circle.")
    value.equals(-1, "Work the paper case by hand and compare.")
    holds = np.isclose(np.prod(c.array(2)), -0.5) and np.isclose(c.array(2).sum(), 0)
    c.require(holds, "[0.7071, -0.7071] or its negative", "Check its length and direction.")


# %%
def test_a_table_that_is_innocent(witness, np):
    from mlcourse.checks import call

    c, value = call(witness, K=np.array([[5.0, 0, 0], [0, 7, 0], [0, 0, 2]])).parts(2)
    value.equals(2, "Return the minimum even when it is positive.")
    holds = np.allclose(np.abs(c.array(3)), [0, 0, 1])
    c.require(holds, "[0, 0, 1] or its negative", "Are the vectors in rows or in columns?")


# %%
# HIDDEN
def test_finds_the_most_negative_direction(witness, np):
    from mlcourse.checks import call, seeded

    basis = np.linalg.qr(seeded(501).normal(size=(6, 6)))[0]
    K = basis * [9, -0.2, 4, -2.5, 0.1, -1] @ basis.T
    c, value = call(witness, K=(K + K.T) / 2).parts(2)
    value.equals(-2.5, "Not the minimum.")
    v = c.array(6)
    c.require(np.allclose([v @ v, v @ K @ v], [1, -2.5]), "a unit minimiser", "Wrong vector.")


# %%
# HIDDEN
def test_a_singular_gram_matrix_reaches_zero(witness, np):
    from mlcourse.checks import call, seeded

    Phi = seeded(502).normal(size=(5, 4))
    K = Phi @ Phi.T
    c, value = call(witness, K=K).parts(2)
    value.equals(0, "Not the minimum.", atol=1e-7)
    v = c.array(5)
    holds = np.allclose([v @ v, v @ K @ v], [1, 0], atol=1e-7)
    c.require(holds, "a unit minimiser", "Wrong vector.")


# %%
# HIDDEN
def test_a_positive_minimum_is_reported_too(witness, np):
    from mlcourse.checks import call, seeded

    basis = np.linalg.qr(seeded(503).normal(size=(4, 4)))[0]
    K = basis * [3, 0.7, 8, 1.5] @ basis.T
    c, value = call(witness, K=(K + K.T) / 2).parts(2)
    value.equals(0.7, "Not the minimum.")
    v = c.array(4)
    c.require(np.allclose([v @ v, v @ K @ v], [1, 0.7]), "a unit minimiser", "Wrong vector.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Here are three ways to score the likeness of two numbers, each tabulated on 40 points, with your
# witness below each table. The third scores 1 for neighbours and 0 for all other pairs.

# %%
if grader.ready("witness"):
    line = np.linspace(-3, 3, 40)[:, None]
    similarities = {
        "Linear: $xz$": linear_kernel(line),
        r"RBF with $\gamma = 1$": rbf_kernel(line, gamma=1),
        r"Neighbours: $|x - z| \leq 1$": 1.0 * (np.abs(line - line.T) <= 1),
    }
    minima = []
    fig, axes = plt.subplots(2, 3, figsize=(11, 5.4), height_ratios=[3, 2])
    for (top, bottom), (title, table) in zip(axes.T, similarities.items()):
        direction, minimum = map(np.real, witness(table))  # A general solver may return complex.
        minima.append(minimum)
        reach = np.abs(table).max()
        shown = top.imshow(
            table, "RdBu_r", vmin=-reach, vmax=reach, extent=(-3, 3, -3, 3), origin="lower"
        )
        fig.colorbar(shown, ax=top, label="similarity")
        top.set(title=title, xlabel="$z$", ylabel="$x$")
        bottom.bar(line[:, 0], direction, width=0.12)
        bottom.set(title=rf"Witness: $c^\top K c$ = {minimum:.3g}", xlabel="$x_i$", ylabel="$c_i$")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_tables
# manual: true
# points: 5
# rubric:
#   - {id: square, points: 2, text: 'Notes symmetry and writes the quadratic form as a squared norm.'}
#   - {id: refuted, points: 1, text: 'One clearly negative value proves that the neighbours function is not a kernel.'}
#   - {id: unproved, points: 1, text: 'The other two minima are rounding error, and one PSD table does not prove validity.'}
#   - {id: signs, points: 1, text: 'Negative entries do not disprove PSD (linear), and non-negative ones do not prove it (neighbours).'}

# %% [markdown]
# ### Question 2: What the witnesses prove
#
# **(a)** Show that if $k(x, z) = \varphi(x) \cdot \varphi(z)$ for some map $\varphi$, then $k$ is a
# valid kernel.
#
# **(b)** For each of the three functions in the figure, say what its witness does and does not prove
# about the function's validity. Does the minus sign in front of a tiny minimum matter?
#
# **(c)** Can you tell whether a table is PSD from the signs of its entries? Argue from the figure.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** On any points $K = \Phi\Phi^\top$, which is symmetric, and for every $c$
#
# $$c^\top K c = (\Phi^\top c)^\top (\Phi^\top c) = \Big\lVert \sum_i c_i \varphi(x_i) \Big\rVert^2 \ge 0.$$
#
# **(b)** The neighbours table has a minimum of about $-2.6$. One such table is a complete proof that
# the function is not a valid kernel. The other two minima are smaller in size than $10^{-12}$. That is
# rounding error, whichever sign it has: floating point finds eigenvalues only to about
# $10^{-16}\lVert K \rVert$. So these two tables are PSD as far as we can measure. This alone does
# not prove the functions valid, since validity is a claim about every list of points and we tried one.
# (The exact minima are 0 for the linear table, of rank one, and positive but minute for the RBF table.)
#
# **(c)** No, in either direction. Half of the linear table is negative, and it is PSD by (a). The
# neighbours table has no negative entry, and it is not PSD. Only on the diagonal is a sign decisive,
# as $K_{ii} = e_i^\top K e_i$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 2. Six recipes on trial
#
# New kernels are usually cooked up from old ones. These are the ingredients.
#
# | Ingredient | What it may be | Passed to your function as | In a counter-example |
# |---|---|---|---|
# | $k_1$, $k_2$ | any valid kernels | `Phi1`, `Phi2`: feature matrices, $(n, d_1)$ and $(n, d_2)$ | `"K1"`, `"K2"`: Gram matrices, $(n, n)$ |
# | $a$ | any number $a > 0$ | `a` | `"a"` |
# | $f$ | any function from inputs to real numbers | `f`: its values at the points, $(n,)$ | `"f"`, likewise |
# | $p$ | any polynomial $p_0 + p_1 s + \dots + p_q s^q$ with $q \ge 1$ and every $p_j > 0$ | `p`: the array $(p_0, \dots, p_q)$ | `"p"`, likewise |
#
# Each recipe faces the same question: **is the result a valid kernel, whatever the ingredients?** You
# answer with a function that returns a verdict and its evidence, in one of two forms.
#
# - `return "yes", Phi`, where `Phi` is a real $(n, D)$ feature matrix for the new kernel, built from
#   the arguments. Any width $D$ will do. It has to be a true feature map: row $i$ depends on point
#   $i$ alone, so that rows from separate calls have the right inner products too.
# - `return "no", example`, where `example` is a dict with one entry for each ingredient of the
#   recipe. The ingredients must be legal, and the table that the recipe makes from them must not be
#   PSD. Choose any $n$, and write the numbers yourself: a counter-example ignores the arguments.
#
# To allow for rounding, a matrix counts as PSD if its smallest eigenvalue is at least
# $-10^{-8} \max(1, \lVert K \rVert)$, and as not PSD if that eigenvalue is below
# $-10^{-6} \max(1, \lVert K \rVert)$. Here $\lVert K \rVert$ is the largest eigenvalue in size.
# The tests use small ingredients, so your evidence need not be economical.
#
# In these six exercises the verdict earns one point and the evidence two. `grader.check` looks only
# at the form of your answer. It is the **referee** below that examines your evidence. A rejection
# does not tell you whether the verdict was wrong or only the evidence. Run the next cell; you need
# not study it.


# %%
def lowest_eigenvalue(K):
    """Return the smallest eigenvalue of a symmetric K, in units of max(1, its norm)."""
    spectrum = np.linalg.eigvalsh(K)
    return spectrum[0] / max(1, np.abs(spectrum).max())


def ingredients(recipe, available):
    """Return the entries of the dict `available` that the recipe takes, as arrays."""
    return {name: np.asarray(available[name], float) for name in signature(recipe).parameters}


def is_legal(name, value):
    """Say whether `value` may stand for the ingredient called `name`."""
    if value.size == 0 or not np.isfinite(value).all():
        return False
    if name == "a":
        return value.ndim == 0 and value > 0
    if name == "f":
        return value.ndim == 1
    if name == "p":
        return value.ndim == 1 and value.size > 1 and value.min() > 0
    is_square = value.ndim == 2 and value.shape == value.T.shape
    return is_square and np.allclose(value, value.T, 1e-9, 0) and lowest_eigenvalue(value) >= -1e-8


def objection(recipe, example):
    """Return the reason why `example` fails to refute the recipe, or "" if it succeeds."""
    try:
        given = ingredients(recipe, example)
    except (LookupError, TypeError, ValueError):
        return (
            f"give a dict of numbers or arrays with the keys {list(signature(recipe).parameters)}"
        )
    for name, value in given.items():
        if not is_legal(name, value):
            return f"{name} is not a legal ingredient"
    if len({value.shape for value in given.values() if value.ndim == 2}) > 1:
        return "the Gram matrices differ in size"
    with np.errstate(all="ignore"):
        K = recipe(**given)
    if not np.isfinite(K).all():
        return "the recipe is not defined on these ingredients"
    return "" if lowest_eigenvalue(K) < -1e-6 else "on these ingredients the new table is PSD"


def examine_example(ax, recipe, example):
    """Return the objection to a counter-example. If there is none, draw its eigenvalues."""
    if reason := objection(recipe, example):
        return reason
    given = ingredients(recipe, example)
    tables = {name: K for name, K in given.items() if K.ndim == 2} | {"result": recipe(**given)}
    for name, K in tables.items():
        ax.plot(np.linalg.eigvalsh(K), [name] * len(K), "o")
    ax.axvline(0, color=plots.GREY, linewidth=0.8)
    ax.locator_params(axis="x", nbins=5)
    ax.set(title="The counter-example", xlabel="eigenvalue", ylabel="matrix", ymargin=0.3)
    return ""


def examine_features(ax, recipe, case):
    """Return the objection to a feature map, asked for two batches of points, and draw the match."""
    rng = np.random.default_rng(0)
    varying = {
        "K1": rng.normal(size=(8, 3)),
        "K2": rng.normal(size=(8, 2)),
        "f": rng.normal(size=8),
    }
    fixed = {"a": np.float64(2.5), "p": np.array([0.5, 2, 0.3, 0.1])}
    batches = []
    for rows in (slice(0, 3), slice(3, 8)):
        given = fixed | {name: value[rows] for name, value in varying.items()}
        batches.append(case(*(given[name].copy() for name in signature(recipe).parameters))[1])
    width = np.size(batches[0]) // 3
    if [np.shape(batch) for batch in batches] != [(3, width), (5, width)]:
        return "the features need one row for each point, and the same width for any points"
    grams = {name: linear_kernel(varying[name]) for name in ("K1", "K2")}
    wanted = recipe(**ingredients(recipe, fixed | varying | grams))
    got = np.inner(np.vstack(batches), np.vstack(batches))
    ax.axline((0, 0), slope=1, color=plots.GREY, linewidth=0.8, label="equality")
    ax.plot(wanted.ravel(), got.ravel(), ".", label="a pair of points")
    ax.set(title="The feature map", xlabel="value of the recipe", ylabel="inner product")
    ax.legend()
    return "" if np.allclose(got, wanted) else "the inner products differ from the recipe's values"


def referee(case, recipe):
    """Examine the evidence that the function `case` gives about `recipe`, and give a ruling."""
    Phi = np.array([[1.0, 2], [3, 1]])
    plain = {"K1": Phi, "K2": Phi.copy(), "a": 3.0, "f": np.array([1.0, 2]), "p": np.ones(3)}
    verdict, evidence = case(*(plain[name] for name in signature(recipe).parameters))
    fig, ax = plt.subplots(figsize=(4.8, 2.2))
    if verdict.strip().lower() == "yes":
        reason = examine_features(ax, recipe, case)
    else:
        reason = examine_example(ax, recipe, evidence)
    print(f"❌ Evidence rejected: {reason}." if reason else "✅ Evidence accepted.")
    if not ax.has_data():
        plt.close(fig)
    return reason


# %% [markdown]
# ### Two worked cases
#
# **The sum $k_1 + k_2$: yes.** Write the two feature vectors one after the other. The inner product
# of two such long vectors is
# $\varphi_1(x) \cdot \varphi_1(z) + \varphi_2(x) \cdot \varphi_2(z)$, which is the sum.
#
# **The larger value, $\max(k_1, k_2)$: no.** Take three points. Let $k_1$ call the first two alike,
# and $k_2$ the last two. Their maximum says that the middle point is identical to both of the
# others, and yet that those two have nothing in common. No three vectors can do that.


# %%
def case_sum(Phi1, Phi2):
    return "yes", np.hstack([Phi1, Phi2])


def case_maximum(Phi1, Phi2):
    return "no", {"K1": [[1, 1, 0], [1, 1, 0], [0, 0, 1]], "K2": [[1, 0, 0], [0, 1, 1], [0, 1, 1]]}


# %%
referee(case_sum, lambda K1, K2: K1 + K2)
referee(case_maximum, lambda K1, K2: np.maximum(K1, K2))
plt.show()

# %% [markdown]
# Now it is your turn. Settle each case on paper first and keep your notes, because Question 9 asks
# for the proofs. One hint serves all six.
#
# <details><summary>Hint</summary>
#
# Attack first, with one point and then with two. A symmetric $2 \times 2$ matrix is PSD exactly when its
# diagonal entries and its determinant are all at least 0. If every attack fails, write the recipe out in
# coordinates and try to arrange it as a sum of terms (something about $x$) × (the same thing about $z$).
#
# </details>

# %% [raw]
# # BEGIN QUESTION
# name: case_difference
# points: [0, 1, 2]
# syllabus:
#   KER-1: 'Decide, with evidence, whether a difference of kernels is a kernel.'

# %% [markdown]
# ### Exercise 3: A difference
#
# You want to measure likeness by $k_1$ while discounting whatever $k_2$ responds to:
#
# $$k(x, z) = k_1(x, z) - k_2(x, z).$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_difference(Phi1, Phi2):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["K1", "K2"])."""
    # BEGIN SOLUTION
    return "no", {"K1": np.eye(2), "K2": 2 * np.eye(2)}
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_difference, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_difference, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "K2"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_difference, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, _ = call(case_difference, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.equals("no", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_difference, objection, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, example = call(case_difference, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.equals("no", "Wrong verdict.")
    reason = objection(lambda K1, K2: K1 - K2, example.value)
    example.require(not reason, "a counter-example", reason)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_difference"):
    ruling_difference = referee(case_difference, lambda K1, K2: K1 - K2)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: case_multiple
# points: [0, 1, 2]
# syllabus:
#   KER-3: 'Decide, with evidence, whether a positive multiple of a kernel is a kernel.'

# %% [markdown]
# ### Exercise 4: A multiple
#
# You want to change the units in which likeness is measured, by a factor $a > 0$:
#
# $$k(x, z) = a \, k_1(x, z).$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_multiple(Phi1, a):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["K1", "a"])."""
    # BEGIN SOLUTION
    return "yes", np.sqrt(a) * Phi1
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_multiple, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_multiple, Phi1=Phi, a=3.0).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "a"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_multiple, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, _ = call(case_multiple, Phi1=Phi, a=3.0).parts(2)
    verdict.equals("yes", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_multiple, np):
    from mlcourse.checks import call, seeded

    rng = seeded(504)
    Phi1 = rng.normal(size=(9, 3))
    for a in (rng.uniform(0.2, 0.8), rng.uniform(5, 9)):
        batches = []
        for rows in (slice(0, 4), slice(4, 9)):
            verdict, features = call(case_multiple, Phi1=Phi1[rows], a=a).parts(2)
            verdict.equals("yes", "Wrong verdict.")
            width = batches[0].shape[1] if batches else None
            batches.append(features.array(rows.stop - rows.start, width))
        Phi = np.vstack(batches)
        holds = np.allclose(Phi @ Phi.T, a * Phi1 @ Phi1.T)
        features.require(holds, "a feature map of the new kernel", "Wrong inner products.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_multiple"):
    ruling_multiple = referee(case_multiple, lambda K1, a: a * K1)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: case_negative
# points: [0, 1, 2]
# syllabus:
#   KER-4: 'Decide, with evidence, whether a negative multiple of a kernel is a kernel.'

# %% [markdown]
# ### Exercise 5: A negative multiple
#
# You want opposites to attract, so you turn the scale upside down. With $a > 0$ as before,
#
# $$k(x, z) = -a \, k_1(x, z).$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_negative(Phi1, a):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["K1", "a"])."""
    # BEGIN SOLUTION
    return "no", {"K1": np.ones((1, 1)), "a": 1.0}
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_negative, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_negative, Phi1=Phi, a=3.0).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "a"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_negative, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, _ = call(case_negative, Phi1=Phi, a=3.0).parts(2)
    verdict.equals("no", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_negative, objection, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, example = call(case_negative, Phi1=Phi, a=3.0).parts(2)
    verdict.equals("no", "Wrong verdict.")
    reason = objection(lambda K1, a: -a * K1, example.value)
    example.require(not reason, "a counter-example", reason)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_negative"):
    ruling_negative = referee(case_negative, lambda K1, a: -a * K1)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: case_ratio
# points: [0, 1, 2]
# syllabus:
#   KER-2: 'Decide, with evidence, whether an entrywise ratio of kernels is a kernel.'

# %% [markdown]
# ### Exercise 6: A ratio
#
# You want to measure likeness by $k_1$ relative to a baseline $k_2$ that is nowhere zero. The
# division is done for each pair of points separately:
#
# $$k(x, z) = \frac{k_1(x, z)}{k_2(x, z)}.$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_ratio(Phi1, Phi2):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["K1", "K2"])."""
    # BEGIN SOLUTION
    distances = 1 - np.eye(2)
    return "no", {"K1": np.exp(-distances), "K2": np.exp(-2 * distances)}
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_ratio, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_ratio, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "K2"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_ratio, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, _ = call(case_ratio, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.equals("no", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_ratio, objection, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, example = call(case_ratio, Phi1=Phi, Phi2=Phi).parts(2)
    verdict.equals("no", "Wrong verdict.")
    reason = objection(lambda K1, K2: K1 / K2, example.value)
    example.require(not reason, "a counter-example", reason)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_ratio"):
    ruling_ratio = referee(case_ratio, lambda K1, K2: K1 / K2)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: case_rating
# points: [0, 1, 2]
# syllabus:
#   KER-5: 'Decide, with evidence, whether f(x)f(z) is a kernel for any real function f.'

# %% [markdown]
# ### Exercise 7: A rating
#
# You have no kernel to start from, only a function $f$ that rates each input with a real number,
# which may have either sign:
#
# $$k(x, z) = f(x) \, f(z).$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_rating(f):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["f"])."""
    # BEGIN SOLUTION
    return "yes", f[:, None]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_rating, np):
    from mlcourse.checks import call

    verdict, evidence = call(case_rating, f=np.array([1.0, 2])).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["f"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_rating, np):
    from mlcourse.checks import call

    verdict, _ = call(case_rating, f=np.array([1.0, 2])).parts(2)
    verdict.equals("yes", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_rating, np):
    from mlcourse.checks import call, seeded

    rng = seeded(505)
    f = rng.uniform(0.3, 3, 9) * [1, -1, 0, 1, -1, -1, 1, 1, 1]
    batches = []
    for rows in (slice(0, 4), slice(4, 9)):
        verdict, features = call(case_rating, f=f[rows]).parts(2)
        verdict.equals("yes", "Wrong verdict.")
        width = batches[0].shape[1] if batches else None
        batches.append(features.array(rows.stop - rows.start, width))
    Phi = np.vstack(batches)
    holds = np.allclose(Phi @ Phi.T, np.outer(f, f))
    features.require(holds, "a feature map of the new kernel", "Wrong inner products.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_rating"):
    ruling_rating = referee(case_rating, lambda f: np.outer(f, f))
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: case_polynomial
# points: [0, 1, 2]
# syllabus:
#   KER-6: 'Decide, with evidence, whether a polynomial of a kernel, with positive coefficients, is a kernel.'

# %% [markdown]
# ### Exercise 8: A polynomial
#
# You want to bend the scale of likeness, using a polynomial $p$ with positive coefficients. It is
# applied to each value of $k_1$ separately:
#
# $$k(x, z) = p\big(k_1(x, z)\big) = p_0 + p_1 k_1(x, z) + \dots + p_q k_1(x, z)^q.$$
#
# Is $k$ always a valid kernel?

# %% [raw]
# # BEGIN SOLUTION


# %%
def case_polynomial(Phi1, p):
    """Return ("yes", a feature matrix) or ("no", a dict with the keys ["K1", "p"])."""
    # BEGIN SOLUTION
    power, blocks = np.ones((len(Phi1), 1)), []
    for coefficient in p:
        blocks.append(np.sqrt(coefficient) * power)
        power = (power[:, :, None] * Phi1[:, None, :]).reshape(len(Phi1), -1)
    return "yes", np.hstack(blocks)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_gives_a_verdict_and_evidence(case_polynomial, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, evidence = call(case_polynomial, Phi1=Phi, p=np.ones(3)).parts(2)
    verdict.require(verdict.text() in ("yes", "no"), "yes or no", "The verdict comes first.")
    if verdict.text() == "yes":
        evidence.array(2, None, finite=False)
    else:
        for key in ["K1", "p"]:
            evidence.item(key)


# %%
# HIDDEN
def test_verdict(case_polynomial, np):
    from mlcourse.checks import call

    Phi = np.array([[1.0, 2], [3, 1]])
    verdict, _ = call(case_polynomial, Phi1=Phi, p=np.ones(3)).parts(2)
    verdict.equals("yes", "Wrong verdict.")


# %%
# HIDDEN
def test_evidence_proves_the_verdict(case_polynomial, np):
    from mlcourse.checks import call, seeded

    rng = seeded(506)
    for d, q in ((3, 1), (3, 3), (2, 4)):
        Phi1, p = rng.normal(size=(9, d)), rng.uniform(1.5, 4, q + 1)
        batches = []
        for rows in (slice(0, 4), slice(4, 9)):
            verdict, features = call(case_polynomial, Phi1=Phi1[rows], p=p).parts(2)
            verdict.equals("yes", "Wrong verdict.")
            width = batches[0].shape[1] if batches else None
            batches.append(features.array(rows.stop - rows.start, width))
        Phi = np.vstack(batches)
        holds = np.allclose(Phi @ Phi.T, np.polyval(p[::-1], Phi1 @ Phi1.T))
        features.require(holds, "a feature map of the new kernel", "Wrong inner products.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("case_polynomial"):
    ruling_polynomial = referee(case_polynomial, lambda K1, p: polyval(K1, p))
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: six_proofs
# manual: true
# points: 12
# rubric:
#   - {id: difference, points: 2, text: 'Difference: no, with two kernels shown to be valid and a result shown not to be PSD.'}
#   - {id: multiple, points: 2, text: 'Multiple: yes, by scaling the features by the square root of a, or by the quadratic form.'}
#   - {id: negative, points: 2, text: 'Negative multiple: no, with a non-zero kernel and a negative quadratic form or diagonal entry.'}
#   - {id: ratio, points: 2, text: 'Ratio: no, with valid kernels, no zero denominator, entrywise division and a result shown not to be PSD. A ratio that happens to work earns nothing.'}
#   - {id: rating, points: 2, text: 'Rating: yes, by the single feature f or a squared sum, for f of either sign.'}
#   - {id: powers, points: 1, text: 'Polynomial: proves that entrywise products or powers of a kernel are kernels. Matrix powers earn nothing.'}
#   - {id: polynomial, points: 1, text: 'Polynomial: yes, assembled from powers, positive multiples and sums, with the constant term.'}

# %% [markdown]
# ### Question 9: From evidence to proof
#
# The referee tries a handful of numbers. Now prove each of your six verdicts, in the order of
# Exercises 3 to 8.
#
# For a "yes", the argument must cover all ingredients and all points. You may assume that
# $\varphi_1$ and $\varphi_2$ have finitely many coordinates, and quote Question 2(a) and the worked
# cases. For a "no", show by hand that your ingredients are legal and that the result is not PSD.
# Each proof is worth the same.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **Difference: no.** Let $k_1(x, z) = xz$ and $k_2(x, z) = 2xz$ on the real line, with the feature maps
# $x$ and $\sqrt2\,x$. At the one point $x = 1$ the new Gram matrix is $(-1)$, and $c = 1$ gives
# $c^\top K c = -1$. Any $k_2 = 2k_1 \ne 0$ would do.
#
# **Multiple: yes.** $a\,k_1(x, z) = \sqrt a\,\varphi_1(x) \cdot \sqrt a\,\varphi_1(z)$, and $\sqrt a$ is real.
#
# **Negative multiple: no.** Take $k_1(x, z) = xz$, $a = 1$ and the point $x = 1$: again $K = (-1)$. In
# fact every $k_1 \ne 0$ fails. Some $\varphi_1(x)$ is not zero, so the diagonal entry
# $-a \lVert \varphi_1(x) \rVert^2$ is negative.
#
# **Ratio: no.** Take RBF kernels with $\gamma = 1$ and $\gamma = 2$, which are valid and never zero, at
# the points 0 and 1. The ratios form $\begin{pmatrix} 1 & e \\ e & 1 \end{pmatrix}$, and
# $c = (1, -1)$ gives $2 - 2e < 0$. With the two kernels exchanged the ratio is an RBF kernel again,
# but one ratio that works says nothing about "always".
#
# **Rating: yes.** $\varphi(x) = f(x)$ is a feature map with one coordinate. Directly, $K$ is symmetric and
# $c^\top K c = \big(\sum_i c_i f(x_i)\big)^2 \ge 0$, whatever the signs of $f$.
#
# **Polynomial: yes.** First, a product of kernels with feature maps $\varphi$ and $\psi$ is a kernel:
#
# $$\big(\varphi(x) \cdot \varphi(z)\big)\big(\psi(x) \cdot \psi(z)\big)
# = \sum_{r, s} \big[\varphi_r(x)\psi_s(x)\big]\big[\varphi_r(z)\psi_s(z)\big],$$
#
# so the products $\varphi_r \psi_s$ are its features. By induction each power $k_1^j$ with $j \ge 1$ is a
# kernel, and so is $k_1^0 = 1$, whose one feature is the constant 1. Each $p_j k_1^j$ is then a
# positive multiple of a kernel, and their sum is a kernel by the worked case.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: strictness
# manual: true
# points: 3
# rubric:
#   - {id: rating, points: 2, text: 'The rating f(x)f(z) becomes a no, as its Gram matrix has rank at most one.'}
#   - {id: others, points: 1, text: 'The other five stand, with a reason for the two constructions and for the refutations.'}

# %% [markdown]
# ### Question 10: The fine print
#
# Some books demand more of a kernel: $c^\top K c > 0$ for every $c \ne 0$, whenever the points are
# distinct. Suppose that we held $k_1$, $k_2$ and the result to this stricter standard. Which of your
# six verdicts would change, if any? Justify each change, and say briefly why the others stand.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Only the rating changes, from yes to no. Its Gram matrix $ff^\top$ has rank at most one, so on two or
# more points there is a $c \ne 0$ with $\sum_i c_i f(x_i) = 0$, and then $c^\top K c = 0$.
#
# The multiple stands, since $a\,c^\top K_1 c > 0$. The polynomial stands, since its term
# $p_1 c^\top K_1 c$ is positive and no other term is negative. The three refutations stand because
# they can be made from RBF kernels, whose Gram matrices are PSD and invertible and so meet the
# stricter standard: take $k_2 = 2k_1$ for the difference, any $k_1$ for the negative multiple, and the
# same ratio as before. A result that is not even PSD fails either standard.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: rbf_is_valid
# manual: true
# bonus: true
# points: 4
# rubric:
#   - {id: factor, points: 1, text: 'Splits off f(x)f(z) and shows that this factor keeps validity.'}
#   - {id: series, points: 2, text: 'Shows that the exponential of the linear kernel is valid, with the limit justified.'}
#   - {id: rank, points: 1, text: 'A finite feature map bounds the rank of every Gram matrix.'}

# %% [markdown]
# ### Question 11: The RBF kernel earns its place (bonus)
#
# So far we have taken it on trust that $\exp(-\gamma \lVert x - z \rVert^2)$ is a valid kernel on
# $\mathbb{R}^d$ for every $\gamma > 0$. Prove it. Then show that no feature map with finitely many
# coordinates can produce it; for this part you may use the fact about invertibility from Section 1.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Expanding the square gives $k(x, z) = f(x) f(z) \exp(2\gamma\, x \cdot z)$ with
# $f(x) = \exp(-\gamma \lVert x \rVert^2)$. Each partial sum
# $\sum_{j \le q} (2\gamma)^j (x \cdot z)^j / j!$ of the exponential series is a polynomial of the linear
# kernel with positive coefficients, and so is valid. For fixed points and fixed $c$, the form
# $c^\top K c$ is a finite sum of entries, so it converges as $q$ grows, and a limit of non-negative
# numbers is non-negative. Symmetry passes to the limit too. Hence $\exp(2\gamma\, x \cdot z)$ is
# valid. Multiplying by $f(x) f(z)$ only replaces each $c_i$ by $c_i f(x_i)$, so $k$ is valid.
#
# If $\varphi$ had $D$ coordinates, every Gram matrix $\Phi\Phi^\top$ would have rank at most $D$. But
# $D + 1$ distinct points give an invertible Gram matrix, of rank $D + 1$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. A Perceptron without weights
#
# We now have tables that we can trust. Who can learn from them? Recall the Perceptron, run here on
# features $\varphi(x)$ with labels $y_i \in \{-1, +1\}$. It starts from $w = 0$ and makes several
# passes through the examples in order. Whenever
#
# $$y_i \, w \cdot \varphi(x_i) \le 0,$$
#
# it counts a **mistake** and adds $y_i \varphi(x_i)$ to $w$. There is no bias and, unlike in Lesson 3,
# the rows are not scaled to unit length. It predicts $+1$ when the score $w \cdot \varphi(x)$ is
# at least 0, and $-1$ otherwise.

# %% [raw]
# # BEGIN QUESTION
# name: perceptron_span
# manual: true
# points: 5
# syllabus:
#   KP-1: 'Prove that the Perceptron''s weights are the examples weighted by label and mistake count.'
# rubric:
#   - {id: induction, points: 2, text: 'Induction with the base case and both kinds of visit.'}
#   - {id: training, points: 1, text: 'Adds 1 to the count when the label times the kernel score is at most 0.'}
#   - {id: prediction, points: 1, text: 'Predicts from the sign of the sum of count times label times kernel value.'}
#   - {id: storage, points: 1, text: 'The feature space may be huge, infinite or known only through the kernel; the examples with mistakes must be kept.'}

# %% [markdown]
# ### Question 12: Keep the mistakes, drop the weights
#
# **(a)** Let $c_i$ be the number of mistakes made so far on example $i$. Show that at every moment
#
# $$w = \sum_{i=1}^n c_i \, y_i \, \varphi(x_i).$$
#
# **(b)** Write down a training rule and a prediction rule that behave exactly like the Perceptron
# but use only the counts, the labels and the kernel.
#
# **(c)** Why store the counts and not $w$? What else must you then keep in order to predict?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Use induction on the number of visits. At the start $w = 0$ and every $c_i = 0$. A visit without
# a mistake changes neither side. A mistake on example $i$ adds $y_i \varphi(x_i)$ to $w$, and raises
# $c_i$ by one, which adds the same vector to the sum.
#
# **(b)** By (a), the score of any $x$ is $s(x) = w \cdot \varphi(x) = \sum_j c_j y_j k(x_j, x)$. To train, start
# from $c = 0$, visit the examples in order, and add 1 to $c_i$ whenever
# $y_i \sum_j c_j y_j K_{ji} \le 0$. To predict, answer $+1$ if $s(x) \ge 0$ and $-1$ otherwise.
#
# **(c)** $w$ lives in the feature space, which may be huge or, as for the RBF kernel, infinite-dimensional,
# and which we may be able to reach only through $k$. The counts are $n$ integers whatever the
# kernel. The price is that we must keep each training example with $c_j > 0$, and its label, in
# order to evaluate $k(x_j, x)$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: kernel_perceptron
# points: [1, 1, 2, 1, 1]
# syllabus:
#   KP-2: 'Train the Perceptron and predict with it through a kernel alone.'

# %% [markdown]
# ### Exercise 13: Train on the table
#
# Put your training rule to work. Start with all counts at 0, make `passes` passes through the
# examples in the order $0, 1, \dots, n - 1$, and return the number of mistakes made on each example.
# A mistake takes effect at once, before the next example is scored. You are given $K$ and the labels,
# and no features.
#
# *On paper first:* $x_1 = (1, 0)$ with label $+1$ and $x_2 = (2, 1)$ with label $-1$ have the linear
# Gram matrix $\begin{pmatrix} 1 & 2 \\ 2 & 5 \end{pmatrix}$. The counts are $(1, 1)$ after one pass,
# $(2, 1)$ after two and $(3, 2)$ after three. Run it once with $w$ and once without.
#
# <details><summary>Hint</summary>
#
# Which part of $K$ holds all that you need to score example $i$? If your counts never leave 0, look at
# the very first score.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def kernel_perceptron(K, y, passes):
    """Return the (n,) mistake counts. K: (n, n) Gram matrix. y: (n,) labels, -1 or +1."""
    # BEGIN SOLUTION
    counts = np.zeros(len(y), dtype=int)
    for _ in range(passes):
        for i in range(len(y)):
            if y[i] * (K[i] @ (counts * y)) <= 0:
                counts[i] += 1
    return counts
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_one_pass_on_paper(kernel_perceptron, np):
    from mlcourse.checks import call

    result = call(kernel_perceptron, K=np.array([[1.0, 2], [2, 5]]), y=np.array([1, -1]), passes=1)
    result.diagnose([0, 0], [1, 1], "Nothing was counted. What is the very first score?")
    result.diagnose([1, -1], [1, 1], "A count cannot be negative.")
    result.equals([1, 1], "Print the score at each visit and compare with your paper.")


# %%
def test_three_passes_on_paper(kernel_perceptron, np):
    from mlcourse.checks import call

    result = call(kernel_perceptron, K=np.array([[1.0, 2], [2, 5]]), y=np.array([1, -1]), passes=3)
    result.diagnose([1, 1], [3, 2], "An example can be wrong again in a later pass.")
    result.equals([3, 2], "Print the score at each visit and compare with your paper.")


# %%
# HIDDEN
def test_counts_rebuild_the_ordinary_perceptron(kernel_perceptron, np):
    from mlcourse.checks import call, seeded

    rng = seeded(507)
    X, y = rng.integers(-3, 4, (14, 3)) / 8, rng.permutation([1] * 9 + [-1] * 5)
    X[5], X[9], y[9] = 0, X[2], -y[2]  # A zero row and a contradiction: the mistakes never stop.
    w, counts = np.zeros(3), np.zeros(14)
    for i in list(range(14)) * 4:
        if y[i] * (X[i] @ w) <= 0:
            w += y[i] * X[i]
            counts[i] += 1
    call(kernel_perceptron, K=X @ X.T, y=y, passes=4).equals(counts, "Not the Perceptron.")


# %%
# HIDDEN
def test_rbf_learns_xor(kernel_perceptron, np):
    from mlcourse.checks import call

    X = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [0.5, 0.2], [-0.3, 0.6], [0.1, -0.2]])
    y = np.sign(X.prod(axis=1)).astype(int)
    K = np.exp(-0.7 * ((X[:, None] - X) ** 2).sum(axis=2))
    result = call(kernel_perceptron, K=K, y=y, passes=12)
    result.require(
        (y * (K @ (result.array(7) * y)) > 0).all(), "no errors left", "XOR is unsolved."
    )
    result.equals(reference.kernel_perceptron(K, y, 12), "Wrong counts.")


# %%
# HIDDEN
def test_small_scores_are_not_rounded(kernel_perceptron, np):
    from mlcourse.checks import call, seeded

    rng = seeded(508)
    Phi, y = 1e-6 * rng.normal(size=(16, 3)), rng.permutation([1] * 6 + [-1] * 10)
    K = Phi @ Phi.T
    result = call(kernel_perceptron, K=K, y=y, passes=3)
    result.equals(reference.kernel_perceptron(K, y, 3), "Wrong counts.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: perceptron_predict
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 14: Score new points
#
# To classify $m$ new points you need only their likeness to the $n$ training points. It arrives as an
# $(m, n)$ table `K_new`, with **one row for each new point**: `K_new[r, j]` is the kernel's value for
# new point $r$ and training point $j$. Return the scores $w \cdot \varphi(x)$ and the predicted
# labels. A score of exactly 0 predicts $+1$.
#
# *On paper first:* after two passes above, the new points $(3, 0)$, $(0, 1)$ and $(1, -2)$ have the
# rows $(3, 6)$, $(0, 1)$ and $(1, 0)$. They score $0$, $-1$ and $2$, and are labelled $+1$, $-1$, $+1$.
#
# <details><summary>Hint</summary>
#
# One product of a matrix and a vector scores every point. Try `np.sign(0)` before you rely on it.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def perceptron_predict(K_new, counts, y):
    """Return (scores, labels), each (m,), with labels -1 or +1.

    K_new: (m, n). counts: (n,) mistakes on each training example. y: (n,) their labels.
    """
    # BEGIN SOLUTION
    scores = K_new @ (counts * y)
    return scores, np.where(scores >= 0, 1, -1)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(perceptron_predict, np):
    from mlcourse.checks import call

    K_new, counts, y = np.array([[3.0, 6], [0, 1], [1, 0]]), np.array([2, 1]), np.array([1, -1])
    scores, labels = call(perceptron_predict, K_new=K_new, counts=counts, y=y).parts(2)
    scores.equals([0, -1, 2], "Rebuild w on paper and score the three points with it.")
    labels.diagnose([0, -1, 1], [1, -1, 1], "0 is not a label.")
    labels.equals([1, -1, 1], "Labels are -1 or +1, and a score of 0 predicts +1.")


# %%
# HIDDEN
def test_agrees_with_explicit_weights(perceptron_predict, np):
    from mlcourse.checks import call, seeded

    rng = seeded(509)
    X, Z = rng.integers(-4, 5, (6, 3)), rng.integers(-4, 5, (9, 3)) / 8
    Z[0] = 0
    counts, y = np.array([3, 0, 1, 2, 0, 5]), np.array([1, 1, -1, -1, 1, 1])
    scores = Z @ (X.T @ (counts * y))
    result = call(perceptron_predict, K_new=Z @ X.T, counts=counts, y=y)
    result.equals((scores, np.where(scores >= 0, 1, -1)), "Not the scores and labels of w.")


# %%
# HIDDEN
def test_rows_are_new_points_in_a_square_table(perceptron_predict, np):
    from mlcourse.checks import call, seeded

    K_new = seeded(510).normal(size=(5, 5)) * [[1], [0], [1e-3], [1e-3], [2]]
    K_new[3] = -K_new[2]
    counts, y = np.array([2, 1, 0, 4, 1]), np.array([-1, 1, 1, -1, -1])
    result = call(perceptron_predict, K_new=K_new, counts=counts, y=y)
    result.equals(reference.perceptron_predict(K_new, counts, y), "Wrong scores or labels.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Here are 120 points labelled in the XOR pattern: $+1$ where the two coordinates have the same sign.
# Your two functions meet them three times, and only the table changes. A ring marks each example with
# $c_i > 0$.


# %%
def quadrants(n):
    """Return n points of a square, clear of its axes, and their XOR-pattern labels."""
    X = np.random.default_rng(5).uniform(-1, 1, (4 * n, 2))
    X = X[np.abs(X).min(axis=1) > 0.08][:n]
    return X, np.where(X[:, 0] * X[:, 1] > 0, 1, -1)


# %%
if grader.ready("kernel_perceptron", "perceptron_predict"):
    X_xor, y_xor = quadrants(120)

    def draw_perceptron(ax, kernel, title):
        c = np.asarray(kernel_perceptron(kernel(X_xor), y_xor, 20))
        box = (-1.1, 1.1, -1.1, 1.1)
        plots.boundary(ax, lambda Z: perceptron_predict(kernel(Z, X_xor), c, y_xor)[0], box)
        plots.points(ax, X_xor, y_xor)
        ax.scatter(*X_xor[c > 0].T, 70, "none", edgecolors="black", lw=0.6, label="$c_i > 0$")
        ax.set(title=f"{title}: {np.sum(c > 0)} examples kept", xlabel="$x_1$", ylabel="$x_2$")

    kernels = {
        "Linear": linear_kernel,
        "RBF, γ = 0.03": partial(rbf_kernel, gamma=0.03),
        "RBF, γ = 3": partial(rbf_kernel, gamma=3),
    }
    fig, axes = plt.subplot_mosaic("abc;ddd", figsize=(11, 6.6), height_ratios=[3, 2])
    mistakes = {}
    for panel, (title, kernel) in zip("abc", kernels.items()):
        draw_perceptron(axes[panel], kernel, title)
        totals = [np.sum(kernel_perceptron(kernel(X_xor), y_xor, k)) for k in range(1, 21)]
        mistakes[title] = np.diff(totals, prepend=0)
        axes["d"].plot(range(1, 21), mistakes[title], "o-", label=title)
    axes["d"].set(title="Mistakes in each pass", xlabel="pass", ylabel="mistakes")
    axes["d"].set_xticks(range(1, 21))
    axes["d"].legend(loc="center right")
    fig.legend(*axes["a"].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    plt.show()

# %% [markdown]
# Move the slider to see the result of 20 passes at other values of $\gamma$.

# %%
if grader.ready("kernel_perceptron", "perceptron_predict"):

    def draw_at_gamma(gamma):
        fig, ax = plt.subplots(figsize=(6.4, 4))
        draw_perceptron(ax, partial(rbf_kernel, gamma=gamma), f"RBF, γ = {gamma:g}")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    plots.slider(draw_at_gamma, "γ", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], start=10)

# %% [raw]
# # BEGIN QUESTION
# name: xor_runs
# manual: true
# points: 3
# rubric:
#   - {id: linear, points: 1, text: 'The linear run never stops: no line through the origin separates the pattern.'}
#   - {id: separable, points: 1, text: 'The RBF run stops: an invertible Gram matrix makes the data separable in feature space.'}
#   - {id: margin, points: 1, text: 'R is 1 for both; a small gamma makes all feature vectors alike and the margin narrow.'}

# %% [markdown]
# ### Question 15: Would patience help?
#
# Two of the three runs are still making mistakes after 20 passes. For each, say whether enough further
# passes would end the mistakes, and why. Then explain why the two RBF runs differ so much in speed.
#
# You may use the Perceptron's mistake bound: if $\lVert \varphi(x_i) \rVert \le R$ for all $i$, and some
# unit vector $u$ has $y_i \, u \cdot \varphi(x_i) \ge \rho > 0$ for all $i$, then there are at most
# $(R/\rho)^2$ mistakes in all.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The linear run never ends. A pass without mistakes would mean that a line through the origin separates
# the classes. But the $+1$ examples fill two opposite quadrants and surround the origin, which is therefore
# a weighted average of them. A linear score that was positive on them all would be positive at the origin,
# where it is 0.
#
# The run with $\gamma = 0.03$ does end. The points are distinct, so $K$ is invertible, and
# $w = \sum_j b_j \varphi(x_j)$ with $b = K^{-1} y$ gives each $x_i$ the score $y_i$. So the data are
# separable in feature space with some margin $\rho > 0$, and the bound is finite. (Run on, it makes its last
# mistake within a few more passes.)
#
# Both RBF runs have $R = 1$, since $k(x, x) = 1$. What differs is the margin. With $\gamma = 0.03$ every
# entry of $K$ is near 1, so all the feature vectors point almost the same way and can be separated
# only narrowly, which allows many mistakes. With $\gamma = 3$, points in different quadrants are mostly
# close to orthogonal in feature space while near neighbours stay alike, and the margin is much wider.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. Logistic regression without weights
#
# The Perceptron gives a label and stops at the first boundary that fits. For a diagnosis we would like a
# probability. **From here on the labels are $t_i \in \{0, 1\}$.** Logistic regression models
# $P(t = 1 \mid x) = \sigma(w \cdot x)$, where $\sigma(s) = 1/(1 + e^{-s})$. We minimise the **summed**
# cross-entropy, with no bias and no penalty:
#
# $$L(w) = -\sum_{i=1}^n \Big[ t_i \ln \sigma(s_i) + (1 - t_i) \ln\big(1 - \sigma(s_i)\big) \Big],
# \qquad s_i = w \cdot x_i.$$
#
# The examples are the rows of the $(n, d)$ matrix $X$, and $\sigma$ acts on a vector entry by entry. In
# code it is `expit`, which is safe on scores of any size. The tests include scores of $\pm 1000$.

# %% [raw]
# # BEGIN QUESTION
# name: logistic_dual
# manual: true
# points: 7
# rubric:
#   - {id: primal, points: 2, text: 'Derives the gradient of the summed loss and the step, with the right sign and no 1/n.'}
#   - {id: dual, points: 2, text: 'Factors the transposed data matrix out of the step and reads off the update of a, with no extra K.'}
#   - {id: training, points: 1, text: 'Uses the same update with the Gram matrix of the kernel.'}
#   - {id: prediction, points: 1, text: 'The probability is the sigmoid of the kernel sum, with no further labels; class 1 when the score is at least 0.'}
#   - {id: gradient, points: 1, text: 'The gradient in a has an extra factor K, so the update is descent in w and not in a.'}

# %% [markdown]
# ### Question 16: The same descent in other coordinates
#
# **(a)** Derive one step of gradient descent on $L$ with step size $\eta$, in matrix form.
#
# **(b)** Suppose that $w = X^\top a$ for some $a \in \mathbb{R}^n$, as is true of $w = 0$. Show that after
# the step $w$ has this form again. Give an update for $a$ in which the data appear only through
# $K = XX^\top$ and $t$. It must hold for every $X$, so it may not invert anything.
#
# **(c)** Now replace $x$ by $\varphi(x)$. Using only the kernel $k$, state the training rule, the
# probability $P(t = 1 \mid x)$ of a new point, and the condition on its score for predicting class 1.
#
# **(d)** Find the gradient of $L(X^\top a)$ with respect to $a$. Is your update in (b) gradient descent on
# that function?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Since $\sigma' = \sigma(1 - \sigma)$, the derivative of the $i$-th term with respect to $s_i$ is
# $-t_i (1 - \sigma(s_i)) + (1 - t_i)\sigma(s_i) = \sigma(s_i) - t_i$. By the chain rule
# $\nabla L = \sum_i (\sigma(s_i) - t_i)\, x_i$, so the step is
#
# $$w \leftarrow w - \eta X^\top \big(\sigma(Xw) - t\big).$$
#
# **(b)** If $w = X^\top a$ then $Xw = Ka$, and the new weights are
#
# $$X^\top a - \eta X^\top \big(\sigma(Ka) - t\big) = X^\top \Big[ a - \eta \big(\sigma(Ka) - t\big) \Big].$$
#
# They have the same form, with $a \leftarrow a - \eta(\sigma(Ka) - t)$.
#
# **(c)** Start from $a = 0$ and use the same update with $K_{ij} = k(x_i, x_j)$. As
# $w = \sum_i a_i \varphi(x_i)$, a new point has the score $s(x) = \sum_i a_i k(x_i, x)$ and
# $P(t = 1 \mid x) = \sigma(s(x))$. Predict 1 when $s(x) \ge 0$, which is when the probability is at least
# $\tfrac12$. No label appears in the score: the signs are already in $a$.
#
# **(d)** By the chain rule the gradient is $X \nabla L(X^\top a) = K(\sigma(Ka) - t)$. Our update lacks the
# factor $K$, so in general it is not gradient descent in $a$. It is gradient descent in $w$, recorded in
# terms of $a$. Descent in $a$ would be another algorithm, with other iterates.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: primal_step
# points: [1, 1, 1]
# syllabus:
#   KLR-1: 'Derive and code a gradient step on the summed cross-entropy with labels 0 and 1.'

# %% [markdown]
# ### Exercise 17: A step with weights
#
# Begin with the ordinary algorithm, which will be the yardstick for the other. Return
# $w - \eta \nabla L(w)$ as a new array, and leave the arguments as they were.
#
# *On paper first:* take $X = \begin{pmatrix} 1 & 0 \\ 1 & 1 \end{pmatrix}$, $t = (1, 0)$, $w = (\ln 3, 0)$
# and $\eta = 2$. Both probabilities are $\tfrac34$, and the step leads to $(\ln 3 - 1, \, -1.5)$.
#
# <details><summary>Hint</summary>
#
# The gradient has one entry for each feature. If your step is too short by a factor of $n$, read the
# definition of $L$ again.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def primal_step(w, X, t, eta):
    """Return the (d,) weights after one step. w: (d,). X: (n, d). t: (n,) labels, 0 or 1."""
    # BEGIN SOLUTION
    return w - eta * X.T @ (expit(X @ w) - t)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(primal_step, np):
    from mlcourse.checks import call

    w, X, t = np.array([np.log(3), 0]), np.array([[1.0, 0], [1, 1]]), np.array([1, 0])
    result, expected = call(primal_step, w=w, X=X, t=t, eta=2.0), [np.log(3) - 1, -1.5]
    result.diagnose([np.log(3) + 1, 1.5], expected, "This step goes uphill.")
    result.diagnose([np.log(3) - 0.5, -0.75], expected, "Half the step. Is L a sum or a mean?")
    result.equals(expected, "Work the paper case by hand and compare each stage.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_steps_against_the_numerical_gradient(primal_step, np):
    from mlcourse.checks import call, seeded

    rng = seeded(511)
    w, X, t = rng.normal(size=3), rng.normal(size=(7, 3)), np.array([1, 0, 0, 1, 0, 0, 0])

    def losses(W):
        return np.logaddexp(0, (1 - 2 * t) * (W @ X.T)).sum(axis=1)

    gradient = (losses(w + 1e-5 * np.eye(3)) - losses(w - 1e-5 * np.eye(3))) / 2e-5
    result = call(primal_step, w=w, X=X, t=t, eta=0.3)
    result.equals(w - 0.3 * gradient, "Not a gradient step.", rtol=1e-6, atol=1e-7)
    result.keeps_inputs()


# %%
# HIDDEN
def test_survives_huge_scores(primal_step, np):
    from mlcourse.checks import call, seeded

    w, X = np.array([500.0, 0.5, -1, 0, 2]), seeded(512).normal(size=(4, 5))
    X[:, 0], t = [2, -2, 2, 0], np.array([0, 1, 1, 1])
    result = call(primal_step, w=w, X=X, t=t, eta=0.7)
    result.equals(reference.primal_step(w, X, t, 0.7), "Wrong on scores near 1000.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: dual_step
# points: [1, 1, 1, 1]
# syllabus:
#   KLR-2: 'Rewrite gradient descent on the weights as an update of one coefficient per example.'

# %% [markdown]
# ### Exercise 18: The same step without them
#
# Now code your update from Question 16(b). If $w = X^\top a$ and $K = XX^\top$, then the new $a$ must
# stand for exactly the weights that `primal_step` would return. Your function never sees $X$, so it
# will work unchanged with any kernel. Return a new array, and leave the arguments as they were.
#
# *On paper first:* the last example has $K = \begin{pmatrix} 1 & 1 \\ 1 & 2 \end{pmatrix}$ and
# $a = (\ln 3, 0)$. Find the new $a$, and confirm that $X^\top a = (\ln 3 - 1, \, -1.5)$.
#
# <details><summary>Hint</summary>
#
# Multiply your update on the left by $X^\top$. You should get the primal step back, with nothing left over.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def dual_step(a, K, t, eta):
    """Return the (n,) coefficients after one step. a: (n,). K: (n, n). t: (n,) labels, 0 or 1."""
    # BEGIN SOLUTION
    return a - eta * (expit(K @ a) - t)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(dual_step, np):
    from mlcourse.checks import call

    a, K, t = np.array([np.log(3), 0]), np.array([[1.0, 1], [1, 2]]), np.array([1, 0])
    result = call(dual_step, a=a, K=K, t=t, eta=2.0)
    result.equals(
        [1.5986122887, -1.5], "Turn your result into weights and compare with Exercise 17."
    )
    result.keeps_inputs()


# %%
# HIDDEN
def test_equals_the_primal_step_where_a_is_unique(dual_step, np):
    from mlcourse.checks import call, seeded

    rng = seeded(513)
    a, X, t = rng.normal(size=4) / 3, rng.normal(size=(4, 7)), np.array([0, 1, 1, 1])
    w = reference.primal_step(X.T @ a, X, t, 0.4)
    result = call(dual_step, a=a, K=X @ X.T, t=t, eta=0.4)
    result.require(np.allclose(X.T @ result.array(4), w), "the primal step", "Other weights.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_follows_descent_on_explicit_features(dual_step, np):
    from mlcourse.checks import call, seeded

    x, t = seeded(514).normal(size=8), np.array([1, 0, 0, 0, 1, 0, 1, 0])
    Phi = np.column_stack([np.ones(8), np.sqrt(2) * x, x**2])
    a, w = np.zeros(8), np.zeros(3)
    for _ in range(2):
        result = call(dual_step, a=a, K=(1 + np.outer(x, x)) ** 2, t=t, eta=0.05)
        a, w = result.array(8), reference.primal_step(w, Phi, t, 0.05)
        result.require(np.allclose(Phi.T @ a, w), "the primal iterates", "Other weights.")


# %%
# HIDDEN
def test_survives_huge_scores(dual_step, np):
    from mlcourse.checks import call

    K = np.array([[2.0, -1, 0], [-1, 2, 0], [0, 0, 3]])
    a, t = np.array([333.0, -333, 0.2]), np.array([0, 1, 1])
    result = call(dual_step, a=a, K=K, t=t, eta=1.5)
    result.equals(reference.dual_step(a, K, t, 1.5), "Wrong on scores near 1000.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# If the algebra is right, the two algorithms are one. Here each takes 30 steps from zero on the same 25
# random examples. One moves 3 weights, and the other moves 25 coefficients.

# %%
if grader.ready("primal_step", "dual_step"):
    toy_rng = np.random.default_rng(2)
    X_toy = toy_rng.normal(size=(25, 3))
    t_toy = toy_rng.binomial(1, expit(X_toy @ [2, -1.5, 0.5]))
    w_path, a_path = [np.zeros(3)], [np.zeros(25)]
    for _ in range(30):
        w_path.append(np.array(primal_step(w_path[-1], X_toy, t_toy, 0.05)))
        a_path.append(np.array(dual_step(a_path[-1], linear_kernel(X_toy), t_toy, 0.05)))
    rebuilt = np.array(a_path) @ X_toy
    path_gap = np.abs(rebuilt - w_path).max()

    fig, ax = plt.subplots(figsize=(7.4, 3.6))
    ax.plot(w_path, label=["$w_1$", "$w_2$", "$w_3$"])
    circles = ax.plot(rebuilt, "o", color="black", fillstyle="none", markersize=5)
    circles[0].set_label(r"$X^\top a$")
    ax.set(
        title=f"Primal and dual differ by at most {path_gap:.1e}", xlabel="step", ylabel="weight"
    )
    fig.legend(loc="outside right center")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: safe_step
# manual: true
# points: 3
# rubric:
#   - {id: hessian, points: 1, text: 'Bounds the Hessian with the bound of one quarter on the slope of the sigmoid.'}
#   - {id: spectrum, points: 1, text: 'Passes to the Gram matrix, which has the same non-zero eigenvalues.'}
#   - {id: range, points: 1, text: 'Concludes from the inequality that steps below 2 over beta cannot raise the loss.'}

# %% [markdown]
# ### Question 19: A step size from the table
#
# The circles should sit on the curves, so whatever we know about descent on $w$ applies to the dual
# steps too. Lesson 2 proved that a short enough step lowers a smooth convex function. You may use the sharper
# version without proof: if no eigenvalue of the Hessian ever exceeds $\beta$, then
#
# $$L(w - \eta \nabla L) \le L(w) - \eta \Big(1 - \frac{\eta \beta}{2}\Big) \lVert \nabla L \rVert^2.$$
#
# Show that the loss cannot rise when $0 < \eta < 8 / \lambda_{\max}(K)$, where $\lambda_{\max}(K)$ is the
# largest eigenvalue of $K = XX^\top$.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# The Hessian is $X^\top S X$, where $S$ is diagonal with $S_{ii} = \sigma(s_i)(1 - \sigma(s_i)) \le \tfrac14$.
# So for a unit vector $v$,
#
# $$v^\top X^\top S X v \le \tfrac14 \lVert Xv \rVert^2 \le \tfrac14 \lambda_{\max}(X^\top X).$$
#
# The matrices $X^\top X$ and $XX^\top$ have the same non-zero eigenvalues, the squared singular values of
# $X$. Hence $\beta = \lambda_{\max}(K)/4$ will do. The guaranteed fall is a positive multiple of
# $\lVert \nabla L \rVert^2$ when $0 < \eta < 2/\beta = 8/\lambda_{\max}(K)$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: fit_logistic
# points: [1, 0, 2, 1]

# %% [markdown]
# ### Exercise 20: Train, and watch the loss
#
# A guarantee is worth checking. Start from $a = 0$ and apply `a = step(a, K, t, eta)` exactly `steps`
# times. Return the last $a$ and the summed loss $L$ at **every** iterate, the first and the last
# included. The update arrives as an argument, so call `step` and not `dual_step`. You have no $w$:
# compute the scores from $K$ and $a$.
#
# The loss must be right even for a score of $\pm 1000$, where $\sigma$ rounds to 0 or 1 and a
# logarithm of it is useless.
#
# *On paper first:* with $K = I$ and $t = (1, 0)$, a step from $0$ to $a = (\ln 3, -\ln 3)$ takes the loss
# from $2 \ln 2$ to $2 \ln \tfrac43$.
#
# <details><summary>Hint</summary>
#
# Write $-\ln \sigma(s)$ and $-\ln(1 - \sigma(s))$ without any fraction, then look up `np.logaddexp`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def fit_logistic(step, K, t, eta, steps):
    """Return (a, losses): the final (n,) coefficients and the (steps + 1,) summed losses.

    step: a function like dual_step. K: (n, n). t: (n,) labels, 0 or 1.
    """
    # BEGIN SOLUTION
    a = np.zeros(len(t))

    def loss(a):
        scores = K @ a
        return np.sum(np.logaddexp(0, scores) - t * scores)

    losses = [loss(a)]
    for _ in range(steps):
        a = step(a, K, t, eta)
        losses.append(loss(a))
    return a, np.array(losses)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(fit_logistic, np):
    from mlcourse.checks import call

    def toy_step(a, K, t, eta):
        return a + np.array([eta, -eta])

    K, t, expected = np.eye(2), np.array([1, 0]), [1.3862943611, 0.5753641449]
    a, losses = call(fit_logistic, step=toy_step, K=K, t=t, eta=np.log(3), steps=1).parts(2)
    a.equals([1.0986122887, -1.0986122887], "Start at 0 and call the step that you are given.")
    losses.diagnose([0.6931471806, 0.2876820725], expected, "Is L a sum or a mean?")
    losses.require(len(losses.array(None)) == 2, "2 losses", "Record the first and the last.")
    losses.equals(expected, "Record the loss before the first step and after each step.")


# %%
def test_a_confident_error_has_a_finite_loss(fit_logistic, np):
    from mlcourse.checks import call

    def toy_step(a, K, t, eta):
        return np.array([500.0, 500])

    K, t = 2 * np.eye(2), np.array([1, 0])
    _, losses = call(fit_logistic, step=toy_step, K=K, t=t, eta=1.0, steps=1).parts(2)
    losses.equals([1.3862943611, 1000], "Both scores are 1000. Avoid the log of a probability.")


# %%
# HIDDEN
def test_records_the_loss_along_the_descent(fit_logistic, np):
    from mlcourse.checks import call, seeded

    X, t = seeded(515).normal(size=(7, 3)), np.array([1, 0, 0, 1, 0, 0, 0])
    K, step = X @ X.T, reference.dual_step
    eta = 4 / np.linalg.eigvalsh(K)[-1]
    result = call(fit_logistic, step=step, K=K, t=t, eta=eta, steps=4)
    result.equals(reference.fit_logistic(step, K, t, eta, 4), "Wrong coefficients or losses.")


# %%
# HIDDEN
def test_uses_the_given_step_up_to_huge_scores(fit_logistic, np):
    from mlcourse.checks import call

    def leap(a, K, t, eta):
        return 20 * a + eta * np.array([1, -1, 0.5])

    K, t = np.array([[2.0, -1, 0], [-1, 2, 1], [0, 1, 3]]), np.array([0, 1, 1])
    result = call(fit_logistic, step=leap, K=K, t=t, eta=0.8, steps=3)
    result.equals(reference.fit_logistic(leap, K, t, 0.8, 3), "Wrong coefficients or losses.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: logistic_predict
# points: [1, 1, 1]
# syllabus:
#   KLR-3: 'Train logistic regression and predict probabilities and labels through a kernel.'

# %% [markdown]
# ### Exercise 21: Probabilities for new points
#
# Code your prediction rule from Question 16(c). As in Exercise 14, `K_new` is $(m, n)$ with one row for
# each new point. Return $P(t = 1 \mid x)$ for each, and its label: 1 if that probability is at least
# $\tfrac12$, and 0 otherwise.
#
# *On paper first:* with $a = (\ln 3, -\ln 3)$, the rows $(1, 0)$, $(1, 1)$ and $(0, 2)$ have the
# probabilities $\tfrac34$, $\tfrac12$ and $\tfrac1{10}$, and the labels 1, 1 and 0.
#
# <details><summary>Hint</summary>
#
# A score and a probability live on different scales. Which of them are you comparing, and with what?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def logistic_predict(K_new, a):
    """Return (probabilities, labels), each (m,), with labels 0 or 1. K_new: (m, n). a: (n,)."""
    # BEGIN SOLUTION
    scores = K_new @ a
    return expit(scores), (scores >= 0).astype(int)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(logistic_predict, np):
    from mlcourse.checks import call

    K_new, a = np.array([[1.0, 0], [1, 1], [0, 2]]), np.log(3) * np.array([1, -1])
    probabilities, labels = call(logistic_predict, K_new=K_new, a=a).parts(2)
    probabilities.equals([0.75, 0.5, 0.1], "Work the paper case by hand and compare.")
    labels.diagnose([1, 1, -1], [1, 1, 0], "In this section the labels are 0 and 1.")
    labels.equals([1, 1, 0], "A probability of exactly one half predicts 1.")


# %%
# HIDDEN
def test_agrees_with_explicit_features(logistic_predict, np):
    from mlcourse.checks import call, seeded

    rng = seeded(516)
    Phi, Phi_new, a = rng.normal(size=(5, 3)), rng.normal(size=(8, 3)), rng.normal(size=5) / 4
    Phi_new[0] = 0
    scores = Phi_new @ (Phi.T @ a)
    result = call(logistic_predict, K_new=Phi_new @ Phi.T, a=a)
    result.equals((1 / (1 + np.exp(-scores)), scores >= 0), "Not the predictions of w.")


# %%
# HIDDEN
def test_labels_change_at_a_score_of_zero(logistic_predict, np):
    from mlcourse.checks import call, seeded

    rng = seeded(517)
    a, K_new = rng.uniform(0.5, 2, 6), rng.uniform(0.5, 2, (6, 6))
    K_new *= (np.array([0.3, 0, -0.01, 1000, -1000, 0.01]) / (K_new @ a))[:, None]
    result = call(logistic_predict, K_new=K_new, a=a)
    result.equals(reference.logistic_predict(K_new, a), "Wrong probabilities or labels.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 5. Two kernel machines, 569 tumours
#
# The Wisconsin diagnostic breast cancer data (Wolberg, Street and Mangasarian; shipped with
# scikit-learn) describe each tumour by 30 measurements of cell nuclei in a microscope image. We label
# malignant tumours 1 and benign ones 0, and set aside 30 % of each class for testing.
#
# The recipe is fixed in advance, so nothing is tuned on the test set: an RBF kernel with
# $\gamma = 1/30$, an SVM with $C = 1$, and 1000 steps of logistic regression with
# $\eta = 4/\lambda_{\max}(K)$, the middle of your safe range.

# %%
tumours = load_breast_cancer()
malignant = 1 - tumours.target
X_train, X_test, t_train, t_test = train_test_split(
    tumours.data, malignant, test_size=0.3, stratify=malignant, random_state=0
)
rbf = partial(rbf_kernel, gamma=1 / 30)
print(f"{len(t_train)} training and {len(t_test)} test tumours, {malignant.mean():.0%} malignant.")
spreads = X_train.std(axis=0)
print(f"The features' standard deviations run from {spreads.min():.4f} to {spreads.max():.0f}.")

# %% [raw]
# # BEGIN QUESTION
# name: kernel_tables
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 22: Build the tables
#
# The measurements come in very different units, so standardise them first: replace feature $j$ by
#
# $$(x_j - \mu_j) / s_j,$$
#
# where $\mu_j$ and $s_j$ are its mean and standard deviation over the **training** set. Use NumPy's default
# standard deviation, which divides by $n$; no feature is constant. Then return the two tables that
# both learners will work from. `kernel(A, B)` returns a table with a row for each row of `A` and a column
# for each row of `B`. Leave the arguments as they were.
#
# *On paper first:* with one feature, the training values 1 and 5 become $-1$ and $1$, and the test value 9
# becomes 3. The linear kernel then gives the test row $(-3, 3)$.
#
# <details><summary>Hint</summary>
#
# A test point has to get the same row whichever other test points arrive with it.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def kernel_tables(kernel, X_train, X_test):
    """Return (K, K_test), of shapes (n, n) and (m, n). X_train: (n, d). X_test: (m, d)."""
    # BEGIN SOLUTION
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    train, test = (X_train - mean) / spread, (X_test - mean) / spread
    return kernel(train, train), kernel(test, train)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(kernel_tables, np):
    from mlcourse.checks import call

    def linear(A, B):
        return np.inner(A, B)

    X_train, X_test = np.array([[1.0], [5]]), np.array([[9.0]])
    result = call(kernel_tables, kernel=linear, X_train=X_train, X_test=X_test)
    K, K_test = result.parts(2)
    K.diagnose([[1, 5], [5, 25]], [[1, -1], [-1, 1]], "These are the raw features.")
    K.equals([[1, -1], [-1, 1]], "The training values should become -1 and 1.")
    K_test.equals([[-3, 3]], "Which mean and standard deviation did the test point get?")
    result.keeps_inputs()


# %%
# HIDDEN
def test_each_feature_gets_its_training_statistics(kernel_tables, np):
    from mlcourse.checks import call, seeded

    def linear(A, B):
        return np.inner(A, B)

    X = seeded(518).normal([3, -40, 0.5], [1, 20, 0.05], (11, 3))
    result = call(kernel_tables, kernel=linear, X_train=X[:7], X_test=X[7:])
    result.equals(reference.kernel_tables(linear, X[:7], X[7:]), "Wrong tables.", atol=1e-5)
    result.keeps_inputs()


# %%
# HIDDEN
def test_uses_the_given_kernel(kernel_tables, np):
    from mlcourse.checks import call, seeded

    def curved(A, B):
        return np.exp(np.inner(A, B) / 9)

    X = seeded(519).normal([10, 2], [4, 0.5], (10, 2))
    result = call(kernel_tables, kernel=curved, X_train=X[:5], X_test=X[5:])
    result.equals(reference.kernel_tables(curved, X[:5], X[5:]), "Wrong tables.", rtol=1e-5)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# First, a look at the guarantee on the real table, with two step sizes inside the safe range and one far
# beyond it. The bound is sufficient and not necessary: it allows for the worst curvature anywhere, so a
# longer step can get away with it, but comes with no promise.

# %%
if grader.ready("dual_step", "fit_logistic", "kernel_tables"):
    K_train, K_test = map(np.asarray, kernel_tables(rbf, X_train, X_test))
    top_eigenvalue = np.linalg.eigvalsh(K_train)[-1]
    curves = {}
    fig, ax = plt.subplots()
    for factor in (1, 4, 128):
        _, curves[factor] = fit_logistic(dual_step, K_train, t_train, factor / top_eigenvalue, 20)
        ax.semilogy(curves[factor], ".-", label=rf"$\eta = {factor} / \lambda_{{\max}}$")
    ax.set(title="The first 20 steps", xlabel="step", ylabel="summed training loss")
    ax.set_xticks(range(0, 21, 5))
    ax.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: head_to_head
# points: [1, 2, 1]
# syllabus:
#   KLR-4: 'Compare kernel logistic regression with a kernel SVM on real data: accuracy, sparsity and probabilities.'

# %% [markdown]
# ### Exercise 23: Head to head
#
# Give an SVM the very same tables. scikit-learn's `SVC(kernel="precomputed", C=C)` takes a Gram matrix
# in place of the training data, and an $(m, n)$ table in place of new data. Leave its other settings
# alone. Fit it, set it against the test labels that logistic regression predicted, and return a dict:
#
# | Key | Value |
# |---|---|
# | `"svm_scores"` | the SVM's $(m,)$ real-valued test scores, positive for class 1 |
# | `"support"` | the indices of its support vectors in the training set, in any order |
# | `"svm_accuracy"`, `"logistic_accuracy"` | the share of test points that each model gets right, from 0 to 1 |
# | `"agreement"` | the share of test points to which they give the same label, right or wrong |
#
# *On paper first:* train with the linear kernel and $C = 10$ on the numbers $-1$, $1$, $4$ with labels
# 0, 1, 1. The SVM's score is $x$ itself, and its support vectors are examples 0 and 1. The test points
# $-2$, $-0.5$, $0.5$, $3$ have the labels 0, 1, 1, 1, and logistic regression says 1, 0, 0, 1. The
# accuracies are $\tfrac34$ for the SVM and $\tfrac14$ for logistic regression, and the agreement is $\tfrac12$.
#
# <details><summary>Hint</summary>
#
# In the documentation of `SVC`, look at `decision_function` and at the attributes whose names begin with
# `support`.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def head_to_head(K, t, K_test, t_test, logistic_labels, C):
    """Return the dict described above.

    K: (n, n). t: (n,). K_test: (m, n). t_test, logistic_labels: (m,). All labels are 0 or 1.
    """
    # BEGIN SOLUTION
    svm = SVC(kernel="precomputed", C=C).fit(K, t)
    svm_scores = svm.decision_function(K_test)
    svm_labels = svm_scores >= 0
    return {
        "svm_scores": svm_scores,
        "support": svm.support_,
        "svm_accuracy": np.mean(svm_labels == t_test),
        "logistic_accuracy": np.mean(logistic_labels == t_test),
        "agreement": np.mean(svm_labels == logistic_labels),
    }
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(head_to_head, np):
    from mlcourse.checks import call

    x, x_test = np.array([-1.0, 1, 4]), np.array([-2, -0.5, 0.5, 3])
    result = call(
        head_to_head,
        K=np.outer(x, x),
        t=np.array([0, 1, 1]),
        K_test=np.outer(x_test, x),
        t_test=np.array([0, 1, 1, 1]),
        logistic_labels=np.array([1, 0, 0, 1]),
        C=10.0,
    )
    result.item("svm_scores").equals(x_test, "Scores, from a precomputed kernel.", atol=1e-2)
    support = result.item("support")
    support.require(sorted(support.indices(None)) == [0, 1], "0 and 1", "Give their indices.")
    shares = {"svm_accuracy": 0.75, "logistic_accuracy": 0.25, "agreement": 0.5}
    result.equals(shares, "Count the four test points by hand. A share is between 0 and 1.")


# %%
# HIDDEN
def test_matches_an_svm_on_overlapping_classes(head_to_head, np):
    from mlcourse.checks import call, seeded

    rng = seeded(520)
    t = np.tile([1, 0, 0, 1, 0], 7)
    X = rng.normal(size=(35, 3)) + t[:, None]
    G = X @ X[:15].T
    guesses = np.where(np.arange(20) % 3 == 0, 1 - t[15:], t[15:])
    expected = reference.head_to_head(G[:15], t[:15], G[15:], t[15:], guesses, 0.3)
    result = call(
        head_to_head, K=G[:15], t=t[:15], K_test=G[15:], t_test=t[15:], labels=guesses, C=0.3
    )
    result.item("svm_scores").equals(expected.pop("svm_scores"), "Wrong scores.", atol=2e-2)
    support = result.item("support")
    holds = sorted(support.indices(None)) == sorted(expected.pop("support"))
    support.require(holds, "the support vectors", "Wrong indices.")
    result.equals(expected, "Wrong shares.")


# %%
# HIDDEN
def test_a_small_budget_and_shared_errors(head_to_head, np):
    from mlcourse.checks import call

    # Every multiplier is at C = 0.05, so w = 0.3 and, by symmetry, b = 0.
    x, x_test = np.array([2.0, -1, 1, -2]), np.array([-3, -1, 0.5, 1, 2])
    result = call(
        head_to_head,
        K=np.outer(x, x),
        t=np.array([1, 0, 1, 0]),
        K_test=np.outer(x_test, x),
        t_test=np.array([0, 1, 1, 0, 1]),
        logistic_labels=np.array([0, 0, 1, 1, 0]),
        C=0.05,
    )
    result.item("svm_scores").equals(0.3 * x_test, "Wrong scores.", atol=1e-2)
    support = result.item("support")
    support.require(sorted(support.indices(None)) == [0, 1, 2, 3], "all four", "Wrong indices.")
    result.equals(
        {"svm_accuracy": 0.6, "logistic_accuracy": 0.4, "agreement": 0.8}, "Wrong shares."
    )


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Now the contest itself. It is run twice: on your tables, and on tables made from the raw measurements.

# %%
if grader.ready("dual_step", "fit_logistic", "logistic_predict", "kernel_tables", "head_to_head"):

    def contest(K, K_new):
        a, losses = fit_logistic(dual_step, K, t_train, 4 / np.linalg.eigvalsh(K)[-1], 1000)
        probabilities, labels = logistic_predict(K_new, a)
        outcome = head_to_head(K, t_train, K_new, t_test, np.asarray(labels), 1.0)
        outcome = outcome | {"a": a, "losses": losses, "probabilities": probabilities}
        return {key: np.asarray(value) for key, value in outcome.items()}

    scaled, unscaled = contest(K_train, K_test), contest(rbf(X_train), rbf(X_test, X_train))
    print(f"{'':32}{'standardised':>14}{'raw':>8}")
    for key in ("svm_accuracy", "logistic_accuracy", "agreement"):
        print(f"{key:32}{scaled[key]:14.1%}{unscaled[key]:8.1%}")
    print(f"{'support vectors':32}{len(scaled['support']):14}{len(unscaled['support']):8}")
    print(f"{'non-zero a_i':32}{np.sum(scaled['a'] != 0):14}{np.sum(unscaled['a'] != 0):8}")
    entries = [np.median(K) for K in (K_train, rbf(X_train))]
    print(f"{'median entry of K':32}{entries[0]:14.2g}{entries[1]:8.0g}")

    fig, (left, right) = plt.subplots(1, 2, figsize=(11, 4))
    for label, name, style in ((0, "benign", "o"), (1, "malignant", "^")):
        chosen = t_test == label
        pair = scaled["svm_scores"][chosen], scaled["probabilities"][chosen]
        left.plot(*pair, style, markersize=5, alpha=0.7, label=name)
    left.axhline(0.5, color=plots.GREY, linewidth=0.8)
    left.axvline(0, color=plots.GREY, linewidth=0.8)
    left.set(title="Two opinions on each test tumour (standardised)", xlabel="SVM score")
    left.set_ylabel("logistic probability of malignancy")
    left.legend()
    order = np.argsort(-np.abs(scaled["a"]))
    in_support = np.isin(order, scaled["support"])
    for chosen, name, colour in (
        (~in_support, "dropped by the SVM", plots.GREY),
        (in_support, "support vector of the SVM", plots.GREEN),
    ):
        sizes = np.abs(scaled["a"])[order][chosen]
        right.semilogy(np.flatnonzero(chosen) + 1, sizes, ".", color=colour, label=name)
    right.set(title="Logistic coefficients (standardised)", ylabel="$|a_i|$")
    right.set_xlabel("training examples, from largest $|a_i|$ to smallest")
    right.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: comparison
# manual: true
# points: 5
# rubric:
#   - {id: no_winner, points: 1, text: 'Reports similar accuracies and high agreement, and declares no winner from a few tumours.'}
#   - {id: counts, points: 1, text: 'The SVM keeps about a quarter of the examples and logistic regression all of them.'}
#   - {id: sparsity, points: 1, text: 'The hinge is flat beyond the margin, whereas the logistic residual is never zero.'}
#   - {id: choice, points: 1, text: 'Cheaper prediction for the SVM; probabilities for logistic regression.'}
#   - {id: scaling, points: 1, text: 'Without scaling the kernel values vanish, and the bias makes the SVM predict the majority class.'}

# %% [markdown]
# ### Question 24: Which would you deploy?
#
# **(a)** On the standardised data, compare the two accuracies and the agreement. Does this experiment
# show that one method is better? Count tumours as well as percentages.
#
# **(b)** How many training examples must each model keep in order to predict? Explain the difference from
# their loss functions or update rules.
#
# **(c)** Give one practical reason to choose each model.
#
# **(d)** What happens to the SVM on the raw measurements, and why?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Logistic regression gets 96.5 % (165 of 171) and the SVM 95.3 % (163), and they agree on 97.7 %: all
# but four tumours. A gap of two tumours on one split shows no winner. The standard error of either
# accuracy is about 1.5 points, and another split can reverse the order.
#
# **(b)** The SVM keeps 91 of the 398 examples, just under a quarter. The hinge loss is flat beyond the
# margin, so examples there have $\alpha_i = 0$ exactly. Logistic regression keeps all 398. Each step adds
# $\eta(t_i - \sigma(s_i))$ to $a_i$, which is never zero and always has the same sign, because $\sigma$
# never reaches 0 or 1. Easy examples get small coefficients, but not zero ones. The largest
# coefficients belong mostly to the SVM's support vectors: the two models find the same examples hard.
#
# **(c)** The SVM needs about a quarter of the memory and of the kernel evaluations for each prediction.
# Logistic regression gives a probability, which lets a clinic flag doubtful cases or move the threshold
# to reflect the cost of a missed cancer. An SVM score is not a probability.
#
# **(d)** It falls to about 63 %, the share of benign tumours: it calls nearly everything benign. The features
# with spreads in the hundreds dominate the distances, so at $\gamma = 1/30$ almost all kernel values
# between different tumours are practically 0. Each training point resembles only itself, and all become
# support vectors. A test point's score is then little more than the bias, which favours the larger class.
# (Logistic regression has no bias, so the sign of a minute score still decides, and it suffers less.
# How much less depends on rounding: thresholding the probability treats such a score as a tie.)

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# One number in the recipe still looks arbitrary. Why 1000 steps? The next cell trains for up to 30,000.
# It divides each loss by the number of tumours so that the two sets can share an axis.

# %%
if grader.ready("dual_step", "fit_logistic", "logistic_predict", "kernel_tables"):
    budgets = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
    train_losses, test_losses, lengths = [], [], []
    for budget in plots.progress(budgets, "Training"):
        fitted, history = fit_logistic(dual_step, K_train, t_train, 4 / top_eigenvalue, budget)
        train_losses.append(history[-1] / len(t_train))
        test_losses.append(log_loss(t_test, logistic_predict(K_test, np.asarray(fitted))[0]))
        lengths.append(np.linalg.norm(fitted))

    fig, (left, right) = plt.subplots(1, 2, figsize=(11, 3.8))
    left.semilogx(budgets, train_losses, "o-", label="training")
    left.semilogx(budgets, test_losses, "^-", label="test")
    left.set(title="The loss in a long run", xlabel="steps", ylabel="mean cross-entropy")
    left.legend()
    right.semilogx(budgets, lengths, "o-", color=plots.GREEN)
    right.set(title="The size of the coefficients", xlabel="steps", ylabel=r"$\|a\|$")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: stopping
# manual: true
# points: 4
# rubric:
#   - {id: infimum, points: 1, text: 'Uses invertibility or separability to drive the loss towards 0 by scaling.'}
#   - {id: unbounded, points: 1, text: 'The loss is always positive, so there is no minimiser and the coefficients grow without limit.'}
#   - {id: overconfidence, points: 1, text: 'The test loss falls and then rises as errors become confident.'}
#   - {id: regulariser, points: 1, text: 'The number of steps regularises, and is chosen on validation data.'}

# %% [markdown]
# ### Question 25: When to stop
#
# **(a)** The training tumours are distinct. Show that with the RBF kernel the training loss can be made as
# close to 0 as we like, and yet has no minimiser. What must happen to $a$ as the loss approaches 0?
#
# **(b)** Describe and explain the test curve. The SVM has $C$ to restrain it: what does that job here, and
# how should you choose its value?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** $K$ is invertible, so $a = r K^{-1}(2t - 1)$ gives every malignant tumour the score $r$ and every
# benign one $-r$. The loss is then $n \ln(1 + e^{-r})$, which tends to 0 as $r$ grows. But every term of
# the loss is positive at every finite score, so 0 is never reached and there is no minimiser. For the loss to
# approach 0, every score in $Ka$ must grow in size without limit, and so must $\lVert a \rVert$, as in the
# right-hand panel.
#
# **(b)** The test loss falls until about 1000 steps and then rises, while the training loss goes on falling.
# The later steps mostly make the scores larger. That pushes the probabilities towards 0 and 1 on the
# misclassified test tumours too, and a confident error is expensive. With no penalty, the number of steps
# is the regulariser: stopping early keeps the scores small, as a small $C$ would. Choose it on a
# validation set or by cross-validation, never from this test curve.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - A claim about a kernel can be settled by evidence that a machine can check: a feature map, or one bad
#   table.
# - A learner whose weights are built from its training examples can trade those weights for one number
#   per example, and then needs nothing but the table. You have now seen three learners do it.
# - The algorithm and the kernel are separate choices. The same few lines drew a straight boundary and
#   solved XOR.
# - You can compare two classifiers on more than their accuracy.
#
# In Lesson 6 you will write the kernels and the SVM yourself, and set them against networks that learn
# their own features.
