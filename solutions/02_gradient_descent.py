# %% [raw]
# # ASSIGNMENT CONFIG
# name: 02_gradient_descent
# init_cell: false
# export_cell: false
# show_question_points: true
# tests:
#   files: true
#   ok_format: false

# %% [markdown]
# # Lesson 2: Gradient descent and a learned `if`
#
# Find the slope, step downhill, repeat. Nearly every model in this course is trained that way, and so far we have simply hoped for the best. Can gradient descent *promise* anything? It can. From two assumptions and eight short lines you will prove how good its answer must be after $k$ steps, in any number of dimensions. You will also turn each line into code, so that real runs can put your proof on trial.
#
# Then we give the method a job that looks out of its reach: filling in the condition of an `if` statement whose two branches are black boxes. You will make the `if` differentiable, train it, and find out how much of the promise survives.
#
# **Goals.** After this lesson you can
#
# - prove a convergence bound for gradient descent on smooth convex functions, and say where each assumption is used;
# - test a proof numerically, one line at a time;
# - tell a worst-case guarantee from a forecast;
# - derive the gradient of a program that branches at random, and train it;
# - choose between mixing two outputs and mixing their losses.
#
# **Prerequisites.** Gradients and the chain rule, the Cauchy–Schwarz inequality, eigenvalues of symmetric matrices, and NumPy arrays. From Lesson 1: how checks work, the sigmoid and the logistic loss.
#
# **Expected time.** About 7 hours.

# %% [markdown]
# <!-- COURSE FRONT MATTER -->

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_diabetes

from mlcourse import plots

plots.use_style()

# %% [markdown]
# ## 1. A floor and a ceiling
#
# In Sections 1 to 3, $f:\mathbb R^d\to\mathbb R$ is differentiable and has a minimiser $x^*$, not necessarily unique, with value $f^*=f(x^*)$. All norms are Euclidean. We assume two things, for all points $u$ and $v$.
#
# - **Convexity.** Every tangent plane is a floor under the graph: $f(v)\ge f(u)+\nabla f(u)\cdot(v-u)$.
# - **Smoothness**, with a constant $L>0$. The gradient cannot change abruptly: $\|\nabla f(u)-\nabla f(v)\|\le L\|u-v\|$.
#
# Gradient descent starts at $x_0$ and takes the steps
#
# $$x_t=x_{t-1}-\eta\,g_t,\qquad g_t=\nabla f(x_{t-1}),\qquad t=1,2,\dots$$
#
# Mind the index: $g_t$ is the gradient that *produces* $x_t$. Unless we say otherwise, the step size is $\eta=1/(2L)$. Question 5 explains why.
#
# Our first test subjects are quadratics, $f(x)=\frac12(x-c)^\top A(x-c)+f^*$ with $A$ symmetric and positive semidefinite. They are convex, $c$ is a minimiser, and the largest eigenvalue of $A$ serves as $L$.


# %%
def quadratic(A, centre, lowest=0.0):
    """Return the functions f and grad of the quadratic with matrix A and f(centre) = lowest."""
    A, centre = np.asarray(A, dtype=float), np.asarray(centre, dtype=float)

    def f(x):
        return float((x - centre) @ A @ (x - centre)) / 2 + lowest

    def grad(x):
        return A @ (x - centre)

    return f, grad


# %% [raw]
# # BEGIN QUESTION
# name: gradient_descent
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 1: The algorithm
#
# Take $k$ steps of size $1/(2L)$ and keep the whole path, since the proof has something to say about every point on it. Row $t$ of the result is $x_t$, so row 0 is the start, and $k=0$ is allowed. Leave `x0` unchanged. It may hold integers, although the later points do not.
#
# Throughout the lesson, `f` and `grad` take **one** point, an array of shape `(d,)`. `f` returns a number and `grad` an array of shape `(d,)`.
#
# *On paper first:* $f(x)=2x^2+1$ has $L=4$. From $x_0=2$, two steps visit $1$ and then $0.5$. We shall return to this little run several times.
#
# <details><summary>Hint</summary>
#
# If all your rows come out equal, ask whether you stored $k+1$ arrays or the same array $k+1$ times.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def gradient_descent(grad, x0, L, k):
    """Return the (k + 1, d) array of x_0, ..., x_k. x0: (d,) starting point."""
    # BEGIN SOLUTION
    path = [np.array(x0, dtype=float)]
    for _ in range(k):
        path.append(path[-1] - grad(path[-1]) / (2 * L))
    return np.array(path)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(gradient_descent, quadratic, np):
    from mlcourse.checks import call

    _, grad = quadratic([[4]], [0], 1)
    result = call(gradient_descent, grad=grad, x0=np.array([2.0]), L=4.0, k=2)
    expected = [[2], [1], [0.5]]
    result.diagnose([[1], [0.5]], expected, "The path begins with the starting point.")
    result.diagnose([[2], [0], [0]], expected, "Your steps are twice as long as this lesson's.")
    result.keeps_inputs()
    result.equals(expected, "Here f(x) = 2x^2 + 1. Work out the first step by hand.")


# %%
# HIDDEN
def test_follows_the_gradient_of_any_function(gradient_descent, np):
    from mlcourse.checks import call, seeded

    rng = seeded(201)
    A = rng.normal(size=(5, 3))

    def grad(x):
        return A.T @ np.tanh(A @ x - 0.5)

    x0, L = rng.normal(size=3), rng.uniform(5, 9)
    result = call(gradient_descent, grad=grad, x0=x0, L=L, k=5)
    result.equals(reference.gradient_descent(grad, x0, L, 5), "Check the update.")
    result.keeps_inputs()


# %%
# HIDDEN
def test_integer_starts_and_empty_runs_are_paths_too(gradient_descent, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(202)
    _, grad = quadratic([[3, 1], [1, 2]], rng.normal(size=2))
    x0 = rng.integers(2, 9, size=2)
    for k in (2, 0):
        result = call(gradient_descent, grad=grad, x0=x0, L=3.7, k=k)
        result.equals(reference.gradient_descent(grad, x0, 3.7, k), "Try integers, and k = 0.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Here is your function on a quadratic valley with $L=4$. To try a longer step we just tell it a smaller $L$ than the true one. Move the slider until the run goes wrong, and remember the place for Question 8.

# %%
valley_f, valley_grad = quadratic([[0.6, 0], [0, 4]], [0, 0])
valley_L, valley_start, valley_star = 4.0, np.array([-3.0, 2.0]), np.zeros(2)

if grader.ready("gradient_descent"):

    def valley_run(eta_times_L, steps):
        return gradient_descent(valley_grad, valley_start, valley_L / (2 * eta_times_L), steps)

    def draw_valley(eta_times_L, ax=None):
        ax = ax or plt.subplots(figsize=(4.6, 3.8))[1]
        across, up = np.linspace(-3.5, 1.5, 50), np.linspace(-3.5, 3.5, 50)
        heights = [[valley_f(np.array([u, v])) for u in across] for v in up]
        ax.contour(across, up, heights, np.arange(0.5, 5, 0.6) ** 2, colors="0.8", linewidths=0.8)
        ax.plot(*np.transpose(valley_run(eta_times_L, 25)), "o-", ms=3, lw=1, label="25 steps")
        ax.plot(*valley_star, "*", color=plots.RED, ms=12, label="minimiser")
        ax.set(xlim=(-3.5, 1.5), ylim=(-3.5, 3.5), title=f"Step size {eta_times_L:.3g} / L")
        ax.set(xlabel="first coordinate", ylabel="second coordinate")
        ax.legend(loc="lower left")

    _, axes = plt.subplots(1, 3, figsize=(10.5, 3.6))
    for ax, eta_times_L in zip(axes, [0.5, 1.9, 2.1]):
        draw_valley(eta_times_L, ax)
    plt.show()
    plots.slider(draw_valley, "η × L", np.arange(1, 24) / 10, start=0.5)

# %% [raw]
# # BEGIN QUESTION
# name: ceiling_proof
# manual: true
# points: 6
# syllabus: {GD-1: "Prove that a smooth convex function lies under a parabola drawn at any of its points."}
# rubric:
#   - {id: convexity, points: 2, text: "Applies convexity with the tangent at y (not at x) to bound f(y) - f(x) from above."}
#   - {id: split, points: 1, text: "Separates the term in the gradient at x from a difference of two gradients."}
#   - {id: cauchy_schwarz, points: 1.5, text: "Bounds the leftover inner product by Cauchy-Schwarz."}
#   - {id: smoothness, points: 1.5, text: "Applies smoothness and arrives at the squared norm."}

# %% [markdown]
# ### Question 2: A ceiling over the graph
#
# A floor cannot tell us that a step goes *down*. For that we need something above the graph. Using the two assumptions, show that for all $x$ and $y$
#
# $$f(y)\le f(x)+\nabla f(x)\cdot(y-x)+L\|y-x\|^2.\qquad(1)$$
#
# Name the fact behind each step. You may have met this inequality with $L/2$ in place of $L$. That sharper version is also true, even without convexity, but its usual proof needs an integral. Ours needs none. **Keep the constant $L$** here, in your code and in every later line: they are made to fit together.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# Convexity with the tangent at $y$ says $f(x)\ge f(y)+\nabla f(y)\cdot(x-y)$. Rearrange, then add and subtract $\nabla f(x)$:
#
# $$\begin{aligned}f(y)-f(x)&\le\nabla f(y)\cdot(y-x)\\&=\nabla f(x)\cdot(y-x)+\big(\nabla f(y)-\nabla f(x)\big)\cdot(y-x)\\&\le\nabla f(x)\cdot(y-x)+\|\nabla f(y)-\nabla f(x)\|\,\|y-x\|\\&\le\nabla f(x)\cdot(y-x)+L\|y-x\|^2.\end{aligned}$$
#
# The third line is Cauchy–Schwarz and the fourth is smoothness. The tangent at $x$ would be of no use, since it bounds $f(y)$ from below.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: ceiling_sides
# points: [1, 2]

# %% [markdown]
# ### Exercise 3: Both sides of the ceiling
#
# A cheap way to find a slip in a proof is to evaluate both sides of each line on examples. Return the left and the right side of (1), exactly as it is printed, as a pair of numbers. Some other upper bound will not do, however true.
#
# *On paper first:* for $f(x)=2x^2+1$ with $L=4$, $x=1$ and $y=3$, the sides are $19$ and $27$.
#
# <details><summary>Hint</summary>
#
# Which of the two points is the ceiling built at, and which one is it evaluated at?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def ceiling_sides(f, grad, x, y, L):
    """Return (left, right), the two sides of line (1). x, y: (d,) points."""
    # BEGIN SOLUTION
    move = y - x
    return f(y), f(x) + grad(x) @ move + L * (move @ move)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(ceiling_sides, quadratic, np):
    from mlcourse.checks import call

    f, grad = quadratic([[4]], [0], 1)
    result = call(ceiling_sides, f=f, grad=grad, x=np.array([1.0]), y=np.array([3.0]), L=4.0)
    result.diagnose((19, 19), (19, 27), "The last term is half its size. Is it L times a square?")
    result.equals((19, 27), "Here f(x) = 2x^2 + 1. Print the three terms on the right.")


# %%
# HIDDEN
def test_sides_are_exactly_those_of_line_1(ceiling_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(203)
    B = rng.normal(size=(2, 4))
    singular = quadratic(B.T @ B, rng.normal(size=4), 1.5)
    logistic = (lambda x: np.logaddexp(0, B @ x).mean(), lambda x: (1 + np.tanh(B @ x / 2)) @ B / 4)
    for (f, grad), L in ((singular, np.sum(B**2)), (logistic, np.sum(B**2) / 8)):
        x, y = rng.normal(size=(2, 4))
        result = call(ceiling_sides, f=f, grad=grad, x=x, y=y, L=L)
        result.equals(reference.ceiling_sides(f, grad, x, y, L), "Try several dimensions.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("ceiling_sides"):

    def log_cosh(x):
        return float(np.log(np.cosh(x[0])))  # Convex, and smooth with L = 1.

    anchor, grid = np.array([0.8]), np.linspace(-2.5, 3, 200)
    _, ax = plt.subplots(figsize=(7.5, 4))
    ax.plot(grid, [log_cosh([v]) for v in grid], color="black", lw=2.5, label="f(y) = ln cosh y")
    for constant, label, style in [
        (1, "constant L: line (1)", "-"),
        (1 / 2, "constant L/2", "--"),
        (1 / 4, "constant L/4", "-."),
        (0, "constant 0: the floor", ":"),
    ]:
        sides = [ceiling_sides(log_cosh, np.tanh, anchor, np.array([v]), constant) for v in grid]
        ax.plot(grid, [right for _, right in sides], style, label=label)
    ax.plot(anchor, log_cosh(anchor), "o", color="black")
    ax.set(xlabel="y", ylabel="height", ylim=(-0.5, 2.5), title="Parabolas built at x = 0.8")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: smoothness_constant
# manual: true
# points: 4
# rubric:
#   - {id: picture, points: 0.5, text: "The parabolas with L and L/2 stay above the graph; the one with L/4 dips below it."}
#   - {id: half, points: 1, text: "On the given parabola the two sides differ by (c - L/2) times the squared distance, so c must be at least L/2."}
#   - {id: coordinates, points: 1, text: "Each partial derivative is the sum of the coordinates, and Cauchy-Schwarz gives the constant 3."}
#   - {id: failure, points: 1, text: "Gives two points at which line (1) fails with 3, such as 40.5 against 27."}
#   - {id: true_constant, points: 0.5, text: "The smallest true smoothness constant is 9."}

# %% [markdown]
# ### Question 4: How much room is there?
#
# **(a)** Which of the three parabolas in the figure stay above the graph? Use $f(x)=\frac L2x^2$ to show that no constant $c<L/2$ could replace $L$ in (1) for all smooth convex functions.
#
# **(b)** It is tempting to check smoothness one coordinate at a time. Take $f(x)=\frac12\big(\sum_{j=1}^9x_j\big)^2$ on $\mathbb R^9$. Show that each partial derivative obeys $|\partial_jf(u)-\partial_jf(v)|\le3\|u-v\|$, and yet find two points at which (1) is false with $L=3$. What is the smallest $L$ that satisfies our definition?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The parabolas with $L$ and $L/2$ stay above; the one with $L/4$ dips under the graph to the left of $x$. For $f(x)=\frac L2x^2$, which is convex and $L$-smooth, $f(y)-f(x)-f'(x)(y-x)=\frac L2(y-x)^2$ exactly. With the constant $c$, right minus left is therefore $(c-L/2)(y-x)^2$, which is negative for $c<L/2$ and $y\ne x$. So (1) wastes a factor of 2 at most.
#
# **(b)** Write $\mathbf 1$ for the all-ones vector, of length 3. Every partial derivative equals $\mathbf 1\cdot x$, and $|\mathbf 1\cdot(u-v)|\le3\|u-v\|$ by Cauchy–Schwarz. At $x=0$ and $y=\mathbf 1$, however, the left side of (1) is $81/2=40.5$ and the right side is $0+0+3\cdot9=27$.
#
# The nine coordinates of the gradient all change together: $\|\nabla f(u)-\nabla f(v)\|=3\,|\mathbf 1\cdot(u-v)|\le9\|u-v\|$, with equality when $u-v$ is parallel to $\mathbf 1$. So the smallest constant is $L=9$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 2. What one step achieves
#
# We keep two accounts of a run: the height $f(x_t)$, and the **squared** distance to the minimiser,
#
# $$R_t=\|x_t-x^*\|^2.$$
#
# The algorithm knows nothing of $x^*$, but the proof may use it freely. In each question you may use the numbered lines that come before it, whether or not you have proved them.

# %% [raw]
# # BEGIN QUESTION
# name: descent_proof
# manual: true
# points: 5
# syllabus: {GD-2: "Derive the guaranteed drop in one step, and the step size that makes the guarantee largest."}
# rubric:
#   - {id: drop, points: 2, text: "Substitutes the step into line (1) and finds a drop of at least (eta - L eta^2) times the squared gradient norm."}
#   - {id: best, points: 1.5, text: "Maximises over eta and obtains line (2), with the constant 1/(4L)."}
#   - {id: long_step, points: 0.5, text: "At eta = 1/L, line (1) guarantees only a drop of zero."}
#   - {id: strict, points: 1, text: "The drop is strict exactly when the gradient is non-zero; otherwise the point is a minimiser and stays put."}

# %% [markdown]
# ### Question 5: Every step goes down
#
# **(a)** For a general step size $\eta>0$, find the lower bound on $f(x_{t-1})-f(x_t)$ that follows from (1). Show that $\eta=1/(2L)$ makes it largest, and that then
#
# $$f(x_{t-1})-f(x_t)\ge\frac{\|g_t\|^2}{4L}.\qquad(2)$$
#
# **(b)** What does your bound promise for $\eta=1/L$?
#
# **(c)** With $\eta=1/(2L)$, is $f(x_t)$ always *strictly* below $f(x_{t-1})$?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Put $x=x_{t-1}$ and $y=x_t$ in (1). Then $y-x=-\eta g_t$, so
#
# $$f(x_{t-1})-f(x_t)\ge(\eta-L\eta^2)\|g_t\|^2.$$
#
# The factor is a concave parabola in $\eta$, whose derivative $1-2L\eta$ vanishes at $\eta=1/(2L)$. Its value there is $\frac1{2L}-\frac1{4L}=\frac1{4L}$, which is (2).
#
# **(b)** The factor is 0, so the bound says only that $f$ does not rise. It promises no progress.
#
# **(c)** Only while $g_t\ne0$. If $g_t=0$ then $x_t=x_{t-1}$, and by convexity this point is already a minimiser.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: progress_proof
# manual: true
# points: 8
# syllabus:
#   GD-3: "Expand the squared distance after a step into an exact identity."
#   GD-4: "Replace the squared gradient in that identity by the drop in height."
#   GD-5: "Bound the error after a step by the distance gained in that step."
# rubric:
#   - {id: expand, points: 2, text: "Expands the squared distance after the step, with a negative cross term."}
#   - {id: identity, points: 1, text: "Rearranges it into line (3), as an equality."}
#   - {id: combine, points: 2, text: "Uses line (2) in the right direction to bound the squared-gradient term from above."}
#   - {id: convexity, points: 2, text: "Applies convexity at the old point, towards the minimiser."}
#   - {id: cancel, points: 1, text: "Cancels the old value, which leaves the new value on the left of line (5)."}

# %% [markdown]
# ### Question 6: Error is paid for in distance
#
# Now for the heart of the proof: a step can end high above $f^*$ only if it has brought us much closer to $x^*$. With $\eta=1/(2L)$, show in turn that
#
# $$g_t\cdot(x_{t-1}-x^*)=L(R_{t-1}-R_t)+\frac{\|g_t\|^2}{4L},\qquad(3)$$
#
# $$g_t\cdot(x_{t-1}-x^*)\le L(R_{t-1}-R_t)+f(x_{t-1})-f(x_t),\qquad(4)$$
#
# $$f(x_t)-f^*\le L(R_{t-1}-R_t).\qquad(5)$$

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **Line (3).** Since $x_t-x^*=(x_{t-1}-x^*)-g_t/(2L)$, expanding the square gives
#
# $$R_t=R_{t-1}-\frac1L\,g_t\cdot(x_{t-1}-x^*)+\frac{\|g_t\|^2}{4L^2}.$$
#
# Multiply by $L$ and move the inner product to the left. Nothing has been estimated, so this is an equality.
#
# **Line (4).** By (2), the last term of (3) is at most $f(x_{t-1})-f(x_t)$. Replacing it can only raise the right side.
#
# **Line (5).** Convexity with $u=x_{t-1}$ and $v=x^*$ gives $f^*\ge f(x_{t-1})+g_t\cdot(x^*-x_{t-1})$. Together with (4),
#
# $$f(x_{t-1})-f^*\le g_t\cdot(x_{t-1}-x^*)\le L(R_{t-1}-R_t)+f(x_{t-1})-f(x_t).$$
#
# Subtract $f(x_{t-1})$ from both ends and add $f(x_t)$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: step_sides
# points: [2, 1, 1, 1, 1, 2]

# %% [markdown]
# ### Exercise 7: A checker for each step
#
# Given a path $x_0,\dots,x_k$ with $k\ge1$, evaluate lines (2) to (5) at every step. Return a dict with the keys `"descent"` for (2), `"identity"` for (3), `"combined"` for (4) and `"progress"` for (5). Each value is a pair `(left, right)` of arrays of shape `(k,)`, for $t=1,\dots,k$, with the sides as printed.
#
# A checker must be able to say no. Yours will also be given paths that gradient descent did not make, so compute each side from its own formula, and take $g_t$ from `grad` rather than from the difference of two points.
#
# *On paper first:* in the run $2,1,0.5$ of Exercise 1, $x^*=0$. At $t=1$ the four lines read $6\ge4$, $16=16$, $16\le18$ and $2\le12$.
#
# <details><summary>Hint</summary>
#
# Tabulate the heights and the squared distances once, for all $k+1$ points. Which slices of those tables belong to $t-1$, and which to $t$?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def step_sides(f, grad, xs, x_star, L):
    """Return {name: (left, right)} for lines (2) to (5). xs: (k + 1, d) path. x_star: (d,)."""
    # BEGIN SOLUTION
    heights = np.array([f(x) for x in xs])
    g = np.array([grad(x) for x in xs[:-1]])
    R = np.sum((xs - x_star) ** 2, axis=1)
    drop = heights[:-1] - heights[1:]
    promised_drop = np.sum(g**2, axis=1) / (4 * L)
    alignment = np.sum(g * (xs[:-1] - x_star), axis=1)
    approach = L * (R[:-1] - R[1:])
    return {
        "descent": (drop, promised_drop),
        "identity": (alignment, approach + promised_drop),
        "combined": (alignment, approach + drop),
        "progress": (heights[1:] - f(x_star), approach),
    }
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(step_sides, quadratic, np):
    from mlcourse.checks import call

    f, grad = quadratic([[4]], [0], 1)
    xs = np.array([[2], [1], [0.5]])
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=np.array([0.0]), L=4.0)
    expected = {
        "descent": ([6, 1.5], [4, 1]),
        "identity": ([16, 4], [16, 4]),
        "combined": ([16, 4], [18, 4.5]),
        "progress": ([2, 0.5], [12, 3]),
    }
    result.equals(expected, "Here f(x) = 2x^2 + 1. [0] is the left side and [1] the right.")


# %%
# HIDDEN
def test_line_2_on_any_path(step_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(204)
    B, x_star = rng.normal(size=(5, 4)), rng.normal(size=4)
    xs = x_star + rng.normal(size=(3, 4)) * [[1], [4], [0.5]]
    (f, grad), L = quadratic(B.T @ B, x_star, 2.5), np.sum(B**2)
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=x_star, L=L)
    expected = reference.step_sides(f, grad, xs, x_star, L)
    result.item("descent").equals(expected["descent"], "Compare with line 2.")


# %%
# HIDDEN
def test_line_3_on_any_path(step_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(205)
    B, x_star = rng.normal(size=(5, 4)), rng.normal(size=4)
    xs = x_star + rng.normal(size=(3, 4)) * [[1], [4], [0.5]]
    (f, grad), L = quadratic(B.T @ B, x_star, 2.5), np.sum(B**2)
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=x_star, L=L)
    expected = reference.step_sides(f, grad, xs, x_star, L)
    result.item("identity").equals(expected["identity"], "Compare with line 3.")


# %%
# HIDDEN
def test_line_4_on_any_path(step_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(206)
    B, x_star = rng.normal(size=(5, 4)), rng.normal(size=4)
    xs = x_star + rng.normal(size=(3, 4)) * [[1], [4], [0.5]]
    (f, grad), L = quadratic(B.T @ B, x_star, 2.5), np.sum(B**2)
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=x_star, L=L)
    expected = reference.step_sides(f, grad, xs, x_star, L)
    result.item("combined").equals(expected["combined"], "Compare with line 4.")


# %%
# HIDDEN
def test_line_5_on_any_path(step_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(207)
    B, x_star = rng.normal(size=(5, 4)), rng.normal(size=4)
    xs = x_star + rng.normal(size=(3, 4)) * [[1], [4], [0.5]]
    (f, grad), L = quadratic(B.T @ B, x_star, 2.5), np.sum(B**2)
    result = call(step_sides, f=f, grad=grad, xs=xs, x_star=x_star, L=L)
    expected = reference.step_sides(f, grad, xs, x_star, L)
    result.item("progress").equals(expected["progress"], "Compare with line 5.")


# %%
# HIDDEN
def test_all_four_lines_along_real_runs(step_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(208)
    B, x_star = rng.normal(size=(2, 3)), rng.normal(size=3)
    singular = quadratic(B.T @ B, x_star, -2.0)
    # A logistic loss in which each row occurs with both labels, so that x_star is a minimiser.
    logistic = (
        lambda x: np.sum(np.logaddexp(0, B @ (x - x_star)) + np.logaddexp(0, B @ (x_star - x))) / 4,
        lambda x: np.tanh(B @ (x - x_star) / 2) @ B / 4,
    )
    for (f, grad), L, k in ((singular, np.sum(B**2), 1), (logistic, np.sum(B**2) / 8, 3)):
        xs = reference.gradient_descent(grad, 2 * rng.normal(size=3), L, k)
        result = call(step_sides, f=f, grad=grad, xs=xs, x_star=x_star, L=L)
        result.equals(reference.step_sides(f, grad, xs, x_star, L), "Compare with lines 2 to 5.")
        a, b, c, d = (
            np.subtract(*(side.array(k) for side in result.item(key).parts(2)))
            for key in ("descent", "identity", "combined", "progress")
        )
        result.require(np.max([-a, abs(b), c, d]) < 1e-6, "all four relations", "A line fails.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# We put two runs in the valley on trial: one with our step size, and one with the step $1.9/L$. The checker is told the true $L$ both times.

# %%
if grader.ready("gradient_descent", "step_sides"):
    claims = {
        "descent": ("(2) left ≥ right", lambda excess: excess > -1e-9),
        "identity": ("(3) left = right", lambda excess: abs(excess) < 1e-9),
        "combined": ("(4) left ≤ right", lambda excess: excess < 1e-9),
        "progress": ("(5) left ≤ right", lambda excess: excess < 1e-9),
    }
    steps, broken_steps = np.arange(1, 13), {}
    fig, axes = plt.subplots(2, 4, figsize=(11.5, 5.6), sharex=True, sharey=True)
    for row, eta_times_L in zip(axes, [0.5, 1.9]):
        path = np.array(valley_run(eta_times_L, len(steps)))
        sides = step_sides(valley_f, valley_grad, path, valley_star, valley_L)
        for ax, (key, (claim, holds)) in zip(row, claims.items()):
            left, right = sides[key]
            broken = broken_steps[eta_times_L, key] = np.sum(~holds(np.subtract(left, right)))
            ax.semilogy(steps, left, "o-", ms=4, label="left side")
            ax.semilogy(steps, right, "x--", label="right side")
            ax.set(title=f"{claim}\nfails at {broken} of {len(steps)} steps", xlabel="step t")
        row[0].set_ylabel(f"value, with η = {eta_times_L} / L")
    axes[0, 0].set_xticks(steps[1::2])
    axes[0, 0].legend()
    fig.suptitle("Lines (2) to (5) along two runs")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_checker
# manual: true
# points: 3
# rubric:
#   - {id: identity, points: 1, text: "Line (3) uses only the update with step 1/(2L), neither convexity nor smoothness; the second run has another step."}
#   - {id: sufficient, points: 1, text: "The proof gives a sufficient condition, and says nothing about a run with another step size."}
#   - {id: threshold, points: 1, text: "Each step multiplies x by 1 - eta L, so the run converges exactly for 0 < eta < 2/L, as the slider shows."}

# %% [markdown]
# ### Question 8: What the checker saw
#
# **(a)** In the top row the two sides of (3) coincide. Would they still coincide for a non-convex $f$? Why do they part in the bottom row?
#
# **(b)** The run with $\eta=1.9/L$ breaks lines of the proof, yet the valley picture shows it heading for $x^*$. Why is that no contradiction? For $f(x)=\frac L2x^2$ and $x_0\ne0$, find exactly which step sizes converge, and compare with the slider.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Yes. Line (3) is algebra on the update $x_t=x_{t-1}-g_t/(2L)$ and uses neither convexity nor smoothness. Its one premise is that step size, which is just what the second run changes.
#
# **(b)** The proof says that one step size works, not that the others fail. For this parabola $x_t=(1-\eta L)x_{t-1}$, which tends to 0 exactly when $|1-\eta L|<1$, that is for $0<\eta<2/L$. The steep coordinate of the valley behaves in the same way. It zigzags and shrinks at $1.9/L$, bounces for ever at $2/L$, and grows at $2.1/L$.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. The promise
#
# Line (5) charges each step's error to an account that starts with only $LR_0$ in it. The errors cannot all be large.

# %% [raw]
# # BEGIN QUESTION
# name: theorem_proof
# manual: true
# points: 7
# syllabus:
#   GD-6: "Sum the one-step bounds to control the average error of a run."
#   GD-7: "Show that the last value of a run is no worse than the average value."
#   GD-8: "Conclude the bound on the error after k steps."
# rubric:
#   - {id: telescope, points: 2, text: "Sums line (5) over t = 1 to k (not from 0), shows that the distances telescope, and divides by k."}
#   - {id: monotone, points: 2, text: "Gets line (7) from the values never rising, by line (2). Jensen's inequality does not give it."}
#   - {id: conclude, points: 2, text: "Chains lines (7) and (6), and drops the final squared distance because it is non-negative."}
#   - {id: any_minimiser, points: 1, text: "The proof works for every minimiser, so the one nearest the start gives the best bound."}

# %% [markdown]
# ### Question 9: From one step to $k$ steps
#
# **(a)** Show that for every $k\ge1$
#
# $$\frac1k\sum_{t=1}^kf(x_t)-f^*\le\frac{L(R_0-R_k)}k,\qquad(6)$$
#
# $$f(x_k)\le\frac1k\sum_{t=1}^kf(x_t),\qquad(7)$$
#
# and so prove the theorem:
#
# $$f(x_k)-f^*\le\frac{LR_0}k.\qquad(8)$$
#
# **(b)** If $f$ has many minimisers, for which of them does (8) hold, and which would you use?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Add up (5) for $t=1,\dots,k$. On the right each of $R_1,\dots,R_{k-1}$ appears once with each sign, so
#
# $$\sum_{t=1}^k\big(f(x_t)-f^*\big)\le L\sum_{t=1}^k(R_{t-1}-R_t)=L(R_0-R_k).$$
#
# Dividing by $k$ gives (6). The sum starts at $t=1$ because (5) says nothing about $f(x_0)$.
#
# By (2) the values never rise, so $f(x_k)\le f(x_t)$ for each $t\le k$. Averaging these $k$ inequalities gives (7). (Jensen's inequality would bound $f$ at the average *point*, which is not $x_k$.)
#
# Finally, by (7), (6) and $R_k\ge0$,
#
# $$f(x_k)-f^*\le\frac1k\sum_{t=1}^kf(x_t)-f^*\le\frac{L(R_0-R_k)}k\le\frac{L\|x_0-x^*\|^2}k.$$
#
# **(b)** For all of them: the run does not depend on $x^*$, and the proof works for any fixed choice. The minimiser nearest to $x_0$ gives the smallest $R_0$ and the strongest bound.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: run_sides
# points: [2, 1, 1, 2]

# %% [markdown]
# ### Exercise 10: A checker for the whole run
#
# Given any path $x_0,\dots,x_K$ with $K\ge1$, evaluate the last three lines for **every** $k=1,\dots,K$. Return a dict with the keys `"average"` for (6), `"last"` for (7) and `"theorem"` for (8). Each value is a pair `(left, right)` of arrays of shape `(K,)`, with the sides as printed. The experiment has thousands of steps, so avoid calling `f` again and again on the same point.
#
# *On paper first:* for the run $2,1,0.5$ and $k=2$, the lines read $1.25\le7.5$, $1.5\le2.25$ and $0.5\le8$.
#
# <details><summary>Hint</summary>
#
# Look up `np.cumsum`. Which point of the path belongs in none of the averages?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def run_sides(f, xs, x_star, L):
    """Return {name: (left, right)} for lines (6) to (8). xs: (K + 1, d) path. x_star: (d,)."""
    # BEGIN SOLUTION
    heights, lowest = np.array([f(x) for x in xs[1:]]), f(x_star)
    R = np.sum((xs - x_star) ** 2, axis=1)
    k = np.arange(1, len(xs))
    mean_height = np.cumsum(heights) / k
    return {
        "average": (mean_height - lowest, L * (R[0] - R[1:]) / k),
        "last": (heights, mean_height),
        "theorem": (heights - lowest, L * R[0] / k),
    }
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(run_sides, quadratic, np):
    from mlcourse.checks import call

    f, _ = quadratic([[4]], [0], 1)
    result = call(run_sides, f=f, xs=np.array([[2], [1], [0.5]]), x_star=np.array([0.0]), L=4.0)
    expected = {
        "average": ([2, 1.25], [12, 7.5]),
        "last": ([3, 1.5], [3, 2.25]),
        "theorem": ([2, 0.5], [16, 8]),
    }
    result.equals(expected, "Here f(x) = 2x^2 + 1. [0] is the left side and [1] the right.")


# %%
# HIDDEN
def test_line_6_on_any_path(run_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(209)
    B, x_star, xs = rng.normal(size=(4, 2)), rng.normal(size=2), rng.normal(size=(4, 2))
    f, _ = quadratic(B.T @ B, x_star, 2.5)
    result = call(run_sides, f=f, xs=xs, x_star=x_star, L=np.sum(B**2))
    expected = reference.run_sides(f, xs, x_star, np.sum(B**2))
    result.item("average").equals(expected["average"], "Compare with line 6.")


# %%
# HIDDEN
def test_line_7_on_a_path_that_rises_and_falls(run_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(210)
    x_star = rng.normal(size=2)
    xs = x_star + np.outer([2, 1, 3, 0.5], rng.uniform(1, 2, size=2))
    f, _ = quadratic([[3, 1], [1, 2]], x_star, -1.5)
    result = call(run_sides, f=f, xs=xs, x_star=x_star, L=3.7)
    result.item("last").equals(reference.run_sides(f, xs, x_star, 3.7)["last"], "See line 7.")


# %%
# HIDDEN
def test_line_8_along_real_runs(run_sides, quadratic, np):
    from mlcourse.checks import call, seeded

    rng = seeded(211)
    B, x_star = rng.normal(size=(2, 3)), rng.normal(size=3)
    singular = quadratic(B.T @ B, x_star, -2.0)
    # A logistic loss in which each row occurs with both labels, so that x_star is a minimiser.
    logistic = (
        lambda x: np.sum(np.logaddexp(0, B @ (x - x_star)) + np.logaddexp(0, B @ (x_star - x))) / 4,
        lambda x: np.tanh(B @ (x - x_star) / 2) @ B / 4,
    )
    for (f, grad), L, k in ((singular, np.sum(B**2), 1), (logistic, np.sum(B**2) / 8, 4)):
        xs = reference.gradient_descent(grad, 2 * rng.normal(size=3), L, k)
        result = call(run_sides, f=f, xs=xs, x_star=x_star, L=L).item("theorem")
        result.equals(reference.run_sides(f, xs, x_star, L)["theorem"], "Compare with line 8.")
        error, bound = (side.array(k) for side in result.parts(2))
        result.require(np.all(error <= bound), "errors under the bound", "Line 8 fails.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# The theorem now meets four problems, each started from $x_0=0$.
#
# | Problem | Function |
# |---|---|
# | Flat directions | A quadratic in 10 dimensions with five eigenvalues from 1 to 4 and five equal to 0, so it has many minimisers |
# | Many scales | A quadratic in 30 dimensions with eigenvalues from $1$ down to $10^{-5}$ |
# | Least squares | Mean squared error on the diabetes data of Efron, Hastie, Johnstone and Tibshirani |
# | Logistic regression | Mean logistic loss on three features of the Wisconsin breast-cancer data of Wolberg, Street and Mangasarian. The classes overlap |
#
# Both data sets come with scikit-learn. To draw the bound we need $x^*$, so another solver finds it for us.


# %%
def quadratic_problem(A, centre, lowest=0.0):
    """Return f, grad, a minimiser and L."""
    return *quadratic(A, centre, lowest), centre, np.linalg.eigvalsh(A)[-1]


def design_matrix(features):
    """Standardise the columns, and put a column of ones in front."""
    scaled = (features - features.mean(axis=0)) / features.std(axis=0)
    return np.column_stack([np.ones(len(scaled)), scaled])


def least_squares_problem():
    features, target = load_diabetes(return_X_y=True)
    X, y = design_matrix(features), target / target.std()
    best, squared_residual, *_ = np.linalg.lstsq(X, y)
    return quadratic_problem(2 * X.T @ X / len(X), best, squared_residual[0] / len(X))


def logistic_problem():
    features, target = load_breast_cancer(return_X_y=True)
    X, y = design_matrix(features[:, [0, 1, 4]]), 2 * target - 1  # Radius, texture, smoothness.

    def f(w):
        return np.logaddexp(0, -y * (X @ w)).mean()

    def grad(w):  # Central differences are accurate enough, and cheap in four dimensions.
        return np.array([f(w + h) - f(w - h) for h in 1e-5 * np.eye(4)]) / 2e-5

    best = minimize(f, np.zeros(4), jac=grad, tol=1e-9).x
    return f, grad, best, np.linalg.norm(X, 2) ** 2 / (4 * len(X))


# %%
if grader.ready("gradient_descent", "run_sides"):
    problems = {
        "Flat directions": quadratic_problem(np.diag([4, 3, 2, 1.5, 1] + [0] * 5), np.ones(10)),
        "Many scales": quadratic_problem(np.diag(np.logspace(0, -5, 30)), np.ones(30)),
        "Least squares": least_squares_problem(),
        "Logistic regression": logistic_problem(),
    }
    ks, paths, runs = np.arange(1, 5001), {}, {}
    for title, (f, grad, x_star, L) in plots.progress(problems.items(), "Descending"):
        paths[title] = np.array(gradient_descent(grad, np.zeros(len(x_star)), L, len(ks)))
        runs[title] = run_sides(f, paths[title], x_star, L)

    fig, axes = plt.subplots(2, 2, figsize=(10, 7), sharex=True, sharey=True)
    for ax, (title, sides) in zip(axes.flat, runs.items()):
        error, bound = sides["theorem"]
        ax.loglog(ks, bound, "--", color=plots.RED, label="the promise: right side of (8)")
        ax.loglog(ks, sides["average"][0], ":", color=plots.GREEN, label="average error so far")
        ax.loglog(ks, error, color=plots.BLUE, lw=2, label="error of the last point")
        ax.set(title=title, xlabel="steps k", ylabel="height above f*", ylim=(1e-7, 1e2))
        ax.label_outer()
    axes[1, 0].legend(loc="lower left")
    fig.suptitle("The bound against real runs")
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: step_counts
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 11: Promised and needed
#
# In practice we choose a tolerance $\varepsilon>0$ and ask how long to wait. Return two whole numbers:
#
# - `promised`, the smallest $k\ge1$ for which (8) *guarantees* an error of at most $\varepsilon$;
# - `needed`, the smallest $k\ge1$ at which the error of a given run *was* at most $\varepsilon$, or $-1$ if that never happened.
#
# The array `errors` holds $f(x_k)-f^*$ for $k=1,\dots,K$. `R0` is positive and is already a squared distance.
#
# *On paper first:* our little run has errors $2$ and $0.5$, with $L=4$ and $R_0=4$. For $\varepsilon=0.7$ the answer is $(23,2)$.
#
# <details><summary>Hint</summary>
#
# Steps are counted from 1 and array positions from 0. For both numbers, decide what happens at exact equality.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def step_counts(errors, L, R0, epsilon):
    """Return (promised, needed). errors: (K,) errors after 1, ..., K steps."""
    # BEGIN SOLUTION
    good_steps = np.flatnonzero(errors <= epsilon) + 1
    first_good = int(good_steps[0]) if len(good_steps) else -1
    return int(np.ceil(L * R0 / epsilon)), first_good
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(step_counts, np):
    from mlcourse.checks import call

    result = call(step_counts, errors=np.array([2, 0.5]), L=4.0, R0=4.0, epsilon=0.7)
    result.diagnose((22, 2), (23, 2), "Evaluate the bound at your k. Is it small enough yet?")
    result.diagnose((23, 1), (23, 2), "How many steps had been taken at errors[0]?")
    result.equals((23, 2), "The bound must be at most epsilon at promised, and not a step sooner.")


# %%
# HIDDEN
def test_each_count_is_the_first_that_suffices(step_counts, np):
    from mlcourse.checks import call, seeded

    rng = seeded(212)
    L, R0 = rng.uniform(2, 4), rng.uniform(5, 9)
    errors = np.array([3, 1.5, 0.25, 0.125, 0.02, 0.01])
    cases = [(L, R0, 0.07), (L, R0, 0.004), (L, R0, 50.0), (3.0, 2.5, 0.25), (3.0, 2.5, 1.75)]
    for L, R0, epsilon in cases:
        result = call(step_counts, errors=errors, L=L, R0=R0, epsilon=epsilon)
        result.equals(reference.step_counts(errors, L, R0, epsilon), "Check both counts.")


# %%
# HIDDEN
def test_promised_steps_follow_from_line_8(step_counts, np):
    from mlcourse.checks import call, seeded

    rng = seeded(213)
    for L, R0, epsilon in [(*rng.uniform(2, 5, size=2), 0.003), (5.0, 1.5, 0.125), (3.0, 0.7, 1.0)]:
        result = call(step_counts, errors=np.array([0.5, 0.001]), L=L, R0=R0, epsilon=epsilon)
        result.parts(2)[0].equals(np.ceil(L * R0 / epsilon), "Solve line 8 for k.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("gradient_descent", "run_sides", "step_counts"):
    tolerances, counts = [1e-1, 1e-2, 1e-3, 1e-4], {}
    print(f"{'needed / promised':<20}" + "".join(f"{f'ε = {e:g}':>19}" for e in tolerances))
    for title, (_, _, x_star, L) in problems.items():
        errors = np.array(runs[title]["theorem"][0])
        counts[title] = [step_counts(errors, L, x_star @ x_star, e) for e in tolerances]
        cells = [f"{f'{n:.0f}' if n > 0 else '>5000'} / {p:,.0f}" for p, n in counts[title]]
        print(f"{title:<20}" + "".join(f"{cell:>19}" for cell in cells))

# %% [raw]
# # BEGIN QUESTION
# name: reading_the_rate
# manual: true
# points: 5
# syllabus: {GD-9: "State the rate and the number of steps that it guarantees, and read it as a worst case."}
# rubric:
#   - {id: rate, points: 1.5, text: "The error is O(1/k), not O(1/sqrt k); the ceiling of L R0 / epsilon steps suffice, so each digit costs ten times as many."}
#   - {id: not_linear, points: 1, text: "This is sublinear: linear convergence would be geometric, with a fixed number of steps per digit."}
#   - {id: runs, points: 1.5, text: "Many scales runs parallel to the bound, while the others finally fall geometrically. An upper bound for the worst case allows both."}
#   - {id: separable, points: 1, text: "On separable data the loss has no minimiser, so there is no R0 and the theorem does not apply."}

# %% [markdown]
# ### Question 12: A promise is not a forecast
#
# **(a)** State the rate of (8) in $O(\cdot)$ notation, and the number of steps that it guarantees to be enough for an error of $\varepsilon$. What does one more decimal digit cost?
#
# **(b)** A method *converges linearly* if its error is at most $c\rho^k$ for some constants $c$ and $\rho<1$. The bound is a straight line in the figure. Have we proved linear convergence?
#
# **(c)** Which run keeps pace with the bound, and which leave it far behind? Suggest why. Does either behaviour count against the theorem?
#
# **(d)** We took care to pick classes that overlap. What would become of (8) for the logistic loss if some $w$ gave every example a positive margin?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The error is $O(1/k)$. Since $LR_0/k\le\varepsilon$ exactly when $k\ge LR_0/\varepsilon$, it is enough to take $\lceil LR_0/\varepsilon\rceil$ steps. One more digit multiplies this by ten.
#
# **(b)** No. A straight line on log–log axes is a power of $k$, and $1/k$ eventually exceeds every $c\rho^k$: the rate is sublinear. Linear convergence is straight on a plot of the log error against $k$ itself, and each digit *adds* a fixed number of steps.
#
# **(c)** *Many scales* stays roughly parallel to the bound, and needs about ten times the steps for each digit. The other three end by plunging. On a quadratic, a direction with eigenvalue $\lambda>0$ shrinks by the factor $1-\lambda/(2L)$ per step, so after about $L/\lambda_{\min}$ steps, where $\lambda_{\min}$ is the smallest *positive* eigenvalue, the error falls geometrically. Directions with $\lambda=0$ contribute no error, and the logistic loss is close to a quadratic near its minimiser. In *Many scales* there is, at every $k$ shown, a direction flat enough to be unfinished. Nothing here counts against (8), which is an upper bound for all smooth convex functions at once and predicts no slope for any one of them.
#
# **(d)** Scaling that $w$ up drives the loss towards 0, but the loss is always positive. So there is no minimiser and no $R_0$, and (8) says nothing. Lines (1) and (2) do not mention $x^*$ and still hold.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: hardest_parabola
# bonus: true
# points: [1, 2]

# %% [markdown]
# ### Exercise 13: Play the adversary (bonus)
#
# Could a cleverer proof give a faster rate for this algorithm? You are told $L$ and the number of steps $k\ge1$, and may choose any parabola $f(x)=\frac\lambda2x^2$ with $0<\lambda\le L$. Gradient descent then starts at $x_0=1$, with $\eta=1/(2L)$. Return the $\lambda$ that makes the final error $f(x_k)$ largest, and that error. Both should be right to a relative error of $10^{-4}$, for $k$ up to several thousand. Then let the figure answer the opening question.
#
# *On paper first:* for $L=3$ and $k=1$, the best choice is $\lambda=2$, which leaves the error $4/9$.
#
# <details><summary>Hint</summary>
#
# A steep parabola is solved quickly, and a flat one has little error to begin with. Write $f(x_k)$ as a function of $\lambda$ and take its logarithm.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def hardest_parabola(L, k):
    """Return (curvature, error): the worst lambda for k steps, and the error that it leaves."""
    # BEGIN SOLUTION
    # The error is (c / 2) (1 - c / 2L)^(2k). Its logarithm is concave, and flat at this c.
    curvature = 2 * L / (2 * k + 1)
    return curvature, curvature / 2 * (1 - curvature / (2 * L)) ** (2 * k)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(hardest_parabola):
    from mlcourse.checks import call

    result = call(hardest_parabola, L=3.0, k=1)
    result.equals((2, 4 / 9), "Find x_1 for a general lambda, then f(x_1).", rtol=2e-4)


# %%
# HIDDEN
def test_no_parabola_is_harder(hardest_parabola):
    from mlcourse.checks import call, seeded

    rng = seeded(214)
    for k in (int(rng.integers(2, 9)), int(rng.integers(200, 900))):
        L = rng.uniform(1.5, 8)
        result = call(hardest_parabola, L=L, k=k)
        result.equals(reference.hardest_parabola(L, k), "Maximise over lambda.", rtol=2e-4)


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("gradient_descent", "hardest_parabola"):
    horizon = np.unique(np.geomspace(1, 3000, 60).astype(int))
    worst = np.array([hardest_parabola(1.0, int(k))[1] for k in horizon])
    _, ax = plt.subplots(figsize=(7.5, 4))
    ax.loglog(horizon, 1 / horizon, "--", color=plots.RED, label="the promise")
    ax.loglog(horizon, worst, color="black", lw=1, label="your worst error for each k")
    for k, colour in [(3, plots.BLUE), (30, plots.GREEN), (300, plots.ORANGE)]:
        f, grad = quadratic([[hardest_parabola(1.0, k)[0]]], [0])
        path = np.array(gradient_descent(grad, np.ones(1), 1.0, 3000))
        ax.loglog(horizon, [f(x) for x in path[horizon]], color=colour, label=f"chosen for k = {k}")
    ax.set(xlabel="steps k", ylabel="error", ylim=(1e-5, 2), title="Hard parabolas, L = R₀ = 1")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()
    print(f"At k = 3000 your worst error is {3000 * worst[-1]:.3f} times the promise.")

# %% [markdown]
# ## 4. A learned `if`
#
# You have inherited two routines, `f` and `g`, that predict the same quantity. One is a lookup table and the other a tangle of special cases. Each is good on some inputs and poor on others, and nobody wrote down which. The program you want is
#
# ```python
# if condition(x):
#     return f(x)
# else:
#     return g(x)
# ```
#
# with the condition learned from examples $(x,y)$. From here on $f$ and $g$ name these two **branches**, and the variable of gradient descent is a weight vector $w$. Neither branch depends on $w$, and neither need be differentiable. A loss $\ell(\text{output},y)$ scores them: write $\ell_f=\ell(f(x),y)$ and $\ell_g=\ell(g(x),y)$.
#
# Let the **gate** be $p=\sigma(w\cdot x)$, where $\sigma(s)=1/(1+e^{-s})$. There are two programs that we might run.
#
# - The **hard** `if` takes $f$ when $w\cdot x\ge0$, that is when $p\ge\frac12$, and $g$ otherwise.
# - The **soft** `if` tosses a coin $z\sim\text{Bernoulli}(p)$, and takes $f$ when $z=1$ and $g$ otherwise.
#
# Over $n$ examples, the soft program's **mean** expected loss is
#
# $$J(w)=\frac1n\sum_{i=1}^n\big[p_i\,\ell_{f,i}+(1-p_i)\,\ell_{g,i}\big],\qquad p_i=\sigma(w\cdot x_i).$$

# %% [raw]
# # BEGIN QUESTION
# name: gate_derivation
# manual: true
# points: 6
# syllabus: {IF-1: "Differentiate the expected loss of a random branch, and explain why a threshold cannot be trained that way."}
# rubric:
#   - {id: sigmoid, points: 1.5, text: "The gradient of p is p(1 - p) x, by the chain rule."}
#   - {id: gradient, points: 2, text: "The gradient for one example is p(1 - p)(loss of f - loss of g) x, with this sign; J takes the mean."}
#   - {id: meaning, points: 1, text: "A step shifts probability to the branch with the smaller loss, and is tiny when the losses agree or the gate is saturated."}
#   - {id: hard, points: 1.5, text: "The hard loss is piecewise constant in w, so its gradient is zero almost everywhere and descent cannot move."}

# %% [markdown]
# ### Question 14: The gradient of a coin toss
#
# **(a)** For one example, derive the gradient of $p\,\ell_f+(1-p)\,\ell_g$ with respect to $w$. Express it through $p$, $\ell_f$, $\ell_g$ and $x$, and then write down $\nabla J$.
#
# **(b)** Which way does a descent step on one example move its $p$? Give two different situations in which an example with $x\ne0$ hardly moves $w$ at all.
#
# **(c)** It is the hard program that we want in the end. What would happen if we ran gradient descent on *its* mean loss?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** We have $\sigma'(s)=e^{-s}/(1+e^{-s})^2=\sigma(s)(1-\sigma(s))$, so $\nabla_wp=p(1-p)\,x$. The expected loss is $\ell_g+p(\ell_f-\ell_g)$, in which only $p$ depends on $w$. Its gradient is $p(1-p)(\ell_f-\ell_g)\,x$, and
#
# $$\nabla J(w)=\frac1n\sum_{i=1}^np_i(1-p_i)(\ell_{f,i}-\ell_{g,i})\,x_i.$$
#
# Only the values of the two losses appear. No derivative of $f$, $g$ or $\ell$ is needed.
#
# **(b)** The step changes $w\cdot x$ by $-\eta\,p(1-p)(\ell_f-\ell_g)\|x\|^2$. So $p$ rises if $f$ has the smaller loss, and falls if $g$ has. The step is tiny when $\ell_f\approx\ell_g$, as the choice hardly matters, and when $p$ is near 0 or 1, even if the gate is confidently wrong.
#
# **(c)** Nothing useful. Unless some $w\cdot x_i$ is exactly 0, a small change in $w$ sends every example down the same branch as before. The hard loss is piecewise constant, with gradient zero almost everywhere and jumps in between, so $w$ would never move. We train the soft program and use the threshold only to predict.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: gate_objective
# points: [1, 1, 1, 2, 1]

# %% [markdown]
# ### Exercise 15: The objective and its gradient
#
# The branches never change, so we run each once on the training set and keep the losses. Return $J(w)$ and your formula for $\nabla J(w)$. The rows of `X` are the examples; a constant feature, if wanted, is already one of its columns. A trained gate can be very sure of itself, so scores of $\pm1000$ must give finite results. `expit` computes $\sigma$ safely.
#
# *On paper first:* take $w=(\ln3,0)$ and two examples. The first has $x=(1,2)$, $\ell_f=5$ and $\ell_g=1$; the second has $x=(0,-1)$, $\ell_f=0$ and $\ell_g=6$. Then $J=3.5$. The check also compares your gradient with central differences of your own $J$.
#
# <details><summary>Hint</summary>
#
# Find the shape of each factor in your formula before you multiply. The gradient must have the shape of $w$, whatever $n$ is.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def gate_objective(w, X, loss_f, loss_g):
    """Return (J, gradient), a number and a (d,) array. w: (d,). X: (n, d). Losses: (n,) each."""
    # BEGIN SOLUTION
    p = expit(X @ w)
    value = np.mean(p * loss_f + (1 - p) * loss_g)
    return value, X.T @ (p * (1 - p) * (loss_f - loss_g)) / len(X)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(gate_objective, np):
    from mlcourse.checks import call

    w, X = np.array([np.log(3), 0]), np.array([[1.0, 2], [0, -1]])
    result = call(gate_objective, w=w, X=X, loss_f=np.array([5.0, 0]), loss_g=np.array([1.0, 6]))
    value, gradient = result.parts(2)
    value.diagnose(7, 3.5, "This is a sum over the examples, and J is a mean.")
    value.diagnose(2.5, 3.5, "Did you round p to 0 or 1, or give it to the wrong branch?")
    value.equals(3.5, "Work out p for each example first.")
    gradient.array(2)


# %%
def test_gradient_is_the_slope_of_your_objective(gate_objective, np):
    from mlcourse.checks import call

    w, X = np.array([0.4, -0.7]), np.array([[1.0, 2], [1, -1], [1, 0.5]])
    data = {"X": X, "loss_f": np.array([5.0, 0, 2]), "loss_g": np.array([1.0, 6, 3])}
    gradient = call(gate_objective, w=w, **data).parts(2)[1]
    slopes = []
    for h in 1e-5 * np.eye(2):
        up, down = (call(gate_objective, w=v, **data).parts(2)[0].number() for v in (w + h, w - h))
        slopes.append((up - down) / 2e-5)
    gradient.require(any(slopes), "a J that changes with w", "Your J ignores small changes in w.")
    gradient.equals(slopes, "Expected is the slope of your own J. Revisit Question 14.", rtol=1e-6)


# %%
# HIDDEN
def test_value_is_the_mean_expected_loss(gate_objective):
    from mlcourse.checks import call, seeded

    rng = seeded(215)
    w, X, (a, b) = rng.normal(size=3), rng.normal(size=(7, 3)), rng.uniform(0, 4, size=(2, 7))
    result = call(gate_objective, w=w, X=X, loss_f=a, loss_g=b)
    result.parts(2)[0].equals(reference.gate_objective(w, X, a, b)[0], "Compare with J.")


# %%
# HIDDEN
def test_gradient_matches_differences_with_black_box_branches(gate_objective, np):
    from mlcourse.checks import call, seeded

    rng = seeded(216)
    w, X, y = rng.normal(size=3), rng.normal(size=(8, 3)), rng.normal(size=8)
    a, b = np.abs(np.floor(2 * X[:, 0]) - y), np.abs(np.sign(X.max(axis=1) - 1) - y)
    slopes = [
        (reference.gate_objective(w + h, X, a, b)[0] - reference.gate_objective(w - h, X, a, b)[0])
        / 2e-5
        for h in 1e-5 * np.eye(3)
    ]
    result = call(gate_objective, w=w, X=X, loss_f=a, loss_g=b)
    result.parts(2)[1].equals(slopes, "Differentiate J.", rtol=1e-6, atol=1e-8)


# %%
# HIDDEN
def test_saturated_examples_stay_finite(gate_objective, np):
    from mlcourse.checks import call, seeded

    a, b = seeded(217).uniform(0, 4, size=(2, 3))
    w, X = np.array([2.0, -1]), np.array([[400.0, -200], [-300, 400], [1, 0.5]])
    result = call(gate_objective, w=w, X=X, loss_f=a, loss_g=b)
    result.equals(reference.gate_objective(w, X, a, b), "Try scores of 1000 and -1000.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: train_gate
# points: [2, 2, 2]

# %% [markdown]
# ### Exercise 16: Train it soft, run it hard
#
# Start at $w_0=0$ and take $k$ steps of gradient descent on $J$, with the given step size `eta`. Call the argument `objective(w, X, loss_f, loss_g)`, which returns a value and a gradient as in Exercise 15. Return three arrays, with an entry for each of $w_0,\dots,w_k$:
#
# - `ws`, of shape `(k + 1, d)`: the weights;
# - `soft`, of shape `(k + 1,)`: the value that `objective` reports at those weights;
# - `hard`, of shape `(k + 1,)`: the mean loss of the hard `if` at those weights. A score of exactly 0 takes $f$.
#
# *On paper first:* the examples $(1,2)$ and $(1,-1)$ have $\ell_f=1,6$ and $\ell_g=3,2$. A stand-in objective reports 7 plus the first weight as its value, and always the gradient $(1,-2)$. One step with $\eta=0.5$ reaches $(-0.5,1)$; `soft` is $(7,6.5)$ and `hard` is $(3.5,1.5)$.
#
# <details><summary>Hint</summary>
#
# There are $k$ updates but $k+1$ records. Do the three entries with the same index describe the same $w$?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def train_gate(objective, X, loss_f, loss_g, eta, k):
    """Return (ws, soft, hard) along k steps from w = 0. X: (n, d). Losses: (n,) each."""
    # BEGIN SOLUTION
    w, records = np.zeros(X.shape[1]), []
    for _ in range(k + 1):
        value, gradient = objective(w, X, loss_f, loss_g)
        records.append((w, value, np.where(X @ w >= 0, loss_f, loss_g).mean()))
        w = w - eta * np.asarray(gradient)
    return tuple(np.array(column) for column in zip(*records))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(train_gate, np):
    from mlcourse.checks import call

    def stand_in(w, X, loss_f, loss_g):
        return 7 + w[0], np.array([1.0, -2])

    X, a, b = np.array([[1.0, 2], [1, -1]]), np.array([1.0, 6]), np.array([3.0, 2])
    result = call(train_gate, objective=stand_in, X=X, loss_f=a, loss_g=b, eta=0.5, k=1)
    ws, soft, hard = result.parts(3)
    ws.equals([[0, 0], [-0.5, 1]], "These are the weights: zero, then one step downhill.")
    soft.equals([7, 6.5], "These are the values that the given objective reports at each w.")
    hard.diagnose([2.5, 1.5], [3.5, 1.5], "Which branch does a score of exactly 0 take?")
    hard.equals([3.5, 1.5], "These are the hard program's mean losses. Find each row's branch.")


# %%
# HIDDEN
def test_weights_descend_the_soft_loss(train_gate):
    from mlcourse.checks import call, seeded

    rng = seeded(218)
    X, (a, b), eta = rng.normal(size=(9, 3)), rng.uniform(0, 4, size=(2, 9)), rng.uniform(1.5, 3)
    objective = reference.gate_objective
    result = call(train_gate, objective=objective, X=X, loss_f=a, loss_g=b, eta=eta, k=4)
    for part, wanted in zip(result.parts(3)[:2], reference.train_gate(objective, X, a, b, eta, 4)):
        part.equals(wanted, "Check the update and what is recorded.")


# %%
# HIDDEN
def test_hard_loss_thresholds_each_score_at_zero(train_gate, np):
    from mlcourse.checks import call, seeded

    def spiral(w, X, loss_f, loss_g):
        return 1.0, np.array([w[1] - 0.3, 0.1 - w[0]])

    rng = seeded(219)
    X, (a, b) = rng.normal(size=(25, 2)), rng.uniform(0, 4, size=(2, 25))
    X[0] = 0
    result = call(train_gate, objective=spiral, X=X, loss_f=a, loss_g=b, eta=0.8, k=3)
    result.parts(3)[2].equals(reference.train_gate(spiral, X, a, b, 0.8, 3)[2], "See the hard if.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [markdown]
# Time to train it. In the synthetic world below, the target follows one law on one side of a line and another law on the other side, with a little noise. Each branch is a crude copy of one law, and the loss is the absolute error. The gate sees 400 examples and is never told where the line is. For these data, the step $\eta=1.5$ is below $1/(2L)$ for a valid smoothness constant $L$ of $J$.


# %%
def lookup_table(X):
    """Branch f: a staircase."""
    return np.round(4 * (1 + np.sin(2 * X[:, 1]))) / 4


def special_cases(X):
    """Branch g: kinks and a jump."""
    return np.where(X[:, 2] > 1.5, -1.2, np.maximum(-np.abs(X[:, 2]), -1.4) + 0.4)


def two_law_world(n, rng):
    """Return the rows (1, x1, x2), both branches' losses, and where the first law holds."""
    X = np.column_stack([np.ones(n), rng.uniform(-2, 2, size=(n, 2))])
    first_law = X[:, 2] > 0.7 * X[:, 1] - 0.5
    y = np.where(first_law, 1 + np.sin(2 * X[:, 1]), 0.4 - np.abs(X[:, 2]))
    y += rng.normal(scale=0.1, size=n)
    return X, np.abs(lookup_table(X) - y), np.abs(special_cases(X) - y), first_law


# %%
world_rng = np.random.default_rng(2)
X_train, train_f, train_g, _ = two_law_world(400, world_rng)
X_test, test_f, test_g, test_law = two_law_world(4000, world_rng)

if grader.ready("gate_objective", "train_gate"):
    trained = train_gate(gate_objective, X_train, train_f, train_g, 1.5, 3000)
    gate_path, soft_curve, hard_curve = map(np.array, trained)

    def draw_gate(step, ax=None):
        ax = ax or plt.subplots(figsize=(5.2, 4.4))[1]
        u, v = np.meshgrid(*2 * [np.linspace(-2, 2, 120)])
        gate = expit(np.dstack([np.ones_like(u), u, v]) @ gate_path[int(step)])
        shown = ax.pcolormesh(u, v, gate, cmap="coolwarm", vmin=0, vmax=1, alpha=0.35)
        for better, marker, colour, label in [
            (train_f < train_g, "^", plots.RED, "f is better"),
            (train_f >= train_g, "o", plots.BLUE, "g is better"),
        ]:
            ax.scatter(*X_train[better, 1:].T, 12, colour, marker=marker, label=label)
        ax.plot([-2, 2], [-1.9, 0.9], "k--", label="true border")
        ax.set(title=f"The gate at step {step:.0f}", xlabel="$x_1$", ylabel="$x_2$")
        ax.legend(loc="upper left", fontsize=8, framealpha=0.95)
        plt.colorbar(shown, ax=ax, label="p, the chance of taking f")

    _, axes = plt.subplots(2, 2, figsize=(10.5, 7.6))
    draw_gate(3, axes[0, 0])
    draw_gate(3000, axes[0, 1])
    axes[1, 0].plot(soft_curve, label="soft if: J")
    axes[1, 0].plot(hard_curve, label="hard if")
    ideal = np.minimum(train_f, train_g).mean()
    axes[1, 0].axhline(ideal, color=plots.GREY, ls=":", label="the better branch every time")
    axes[1, 0].set(title="Training loss", ylabel="mean absolute error", ylim=(0, None))
    axes[1, 0].legend()
    axes[1, 1].plot(np.linalg.norm(gate_path, axis=1))
    axes[1, 1].set(title="Size of the weights", ylabel="‖w‖")
    for ax in axes[1]:
        ax.set_xscale("symlog", linthresh=1, linscale=0.4)
        ax.set(xlabel="step", xlim=(0, 3000))
    plt.show()

    takes_f = X_test @ gate_path[-1] >= 0
    test_loss = test_f @ takes_f / 4000 + test_g @ ~takes_f / 4000
    print(f"Test loss: always f {test_f.mean():.3f}, always g {test_g.mean():.3f},", end=" ")
    print(f"the learned hard if {test_loss:.3f}.")
    print(f"It takes the right law's branch on {np.mean(takes_f == test_law):.1%} of test points.")
    plots.slider(draw_gate, "step", [0, 1, 3, 10, 30, 100, 300, 1000, 3000], start=10)

# %% [raw]
# # BEGIN QUESTION
# name: what_survives
# manual: true
# points: 3
# rubric:
#   - {id: growth, points: 1, text: "Scaling w up leaves the hard program unchanged but makes the coin less random, which lowers J towards the hard loss."}
#   - {id: no_theorem, points: 1, text: "Line (8) does not apply: J is not convex (with a reason), and it need not have a minimiser."}
#   - {id: descent, points: 1, text: "Line (2) survives, because the ceiling needs only smoothness; so J never rises."}

# %% [markdown]
# ### Question 17: What survives of the promise?
#
# **(a)** After a few hundred steps the hard loss has settled, yet $J$ keeps falling and $\|w\|$ keeps growing. Explain.
#
# **(b)** $J$ is smooth. Does (8) apply to it? Consider each of the other assumptions; a single example with $d=1$ is enough to test them.
#
# **(c)** Does (2) apply, with $\eta=1/(2L)$? Compare with the figure.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** The hard program depends only on the direction of $w$, which by then is nearly right. The soft program still tosses real coins near the border, and sometimes takes the worse branch. Scaling $w$ up pushes each $p_i$ towards 0 or 1, so it lowers $J$ towards the hard loss without changing a single hard decision.
#
# **(b)** No. With one example $x=1$, $\ell_f=1$ and $\ell_g=0$, we get $J(w)=\sigma(w)$. This is concave for $w>0$, so it is not convex, and it approaches its infimum 0 only as $w\to-\infty$, so it has no minimiser. The growing norm in the figure suggests that the same is happening in our run. The good result is an observation, not a consequence of (8).
#
# **(c)** Yes. Line (2) used only the ceiling (1). Our proof of (1) used convexity, but the sharper version with $L/2$ holds without it and implies (1). So $J$ falls at each step with a non-zero gradient, and the same argument covers our shorter step. The soft curve indeed never rises. Nothing of the kind is promised for the hard loss.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: sampled_gradient
# bonus: true
# points: [1, 2, 1]

# %% [markdown]
# ### Exercise 18: Run only the branch you take (bonus)
#
# So far we have run both branches on every example. If a branch sends an email or moves a robot, we can run only one, and never learn what the other would have cost. The gate can still be trained. Toss an independent coin $z_i\sim\text{Bernoulli}(p_i)$ for each example, observe the loss $\ell_i$ of the branch taken, and return
#
# $$\hat g=\frac1n\sum_{i=1}^n\ell_i\,\nabla_w\ln P(z_i\mid x_i,w),$$
#
# where $P$ is the probability of the outcome that came up. Work out that gradient yourself. Draw the coins with `rng`, then call `run(z)` **once**, with a boolean array of shape `(n,)` in which `True` means $f$. It returns the `(n,)` losses.
#
# *On paper first:* let $w=0$, with one example $x=(1,2)$ on which $f$ costs 6 and $g$ costs 2. Then $\hat g$ is $(3,6)$ or $(-1,-2)$, with equal chances.
#
# <details><summary>Hint</summary>
#
# Differentiate $\ln p$ and $\ln(1-p)$ separately. Then look for one expression in $z$ that covers both.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def sampled_gradient(w, X, run, rng):
    """Return the (d,) estimate from one toss per row. w: (d,). X: (n, d)."""
    # BEGIN SOLUTION
    p = expit(X @ w)
    z = rng.random(len(X)) < p
    return X.T @ (run(z) * (z - p)) / len(X)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(sampled_gradient, np):
    from mlcourse.checks import call

    tosses = []

    def run(z):
        tosses.append(np.array(z))
        return np.where(z, 6.0, 2.0)

    rng = np.random.default_rng(0)
    result = call(sampled_gradient, w=np.zeros(2), X=np.array([[1.0, 2]]), run=run, rng=rng)
    once = [z.shape for z in tosses] == [(1,)]
    result.require(once, "one call of run, with z of shape (n,)", "Toss all coins, then call run.")
    branch, expected = ("f", [3, 6]) if tosses[0][0] else ("g", [-1, -2])
    result.equals(expected, f"Your coin chose {branch}. Differentiate the log of its probability.")


# %%
# HIDDEN
def test_estimate_is_right_for_coins_that_follow_the_gate(sampled_gradient, np):
    from mlcourse.checks import call, seeded

    rng, tosses = seeded(220), []
    w, X = np.array([1.0, -0.5]), np.repeat([[1.0, -1.6], [0.5, 3]], 300, axis=0)
    a, b = rng.uniform(1, 4, size=(2, 600))

    def run(z):
        tosses.append(np.array(z))
        return np.where(z, a, b)

    result = call(sampled_gradient, w=w, X=X, run=run, rng=seeded(221))
    result.require([z.shape for z in tosses] == [(600,)], "one call of run", "Call run once.")
    z, p = tosses[0].astype(bool), 1 / (1 + np.exp(-X @ w))
    drift = np.abs((z - p).reshape(2, 300).mean(axis=1)).max()
    result.require(drift < 0.125, "independent coins with chances p", "Check the tosses.")
    result.equals(np.where(z, a * (1 - p), -b * p) @ X / 600, "Check the estimate.")


# %%
# HIDDEN
def test_coins_come_from_the_given_generator(sampled_gradient, np):
    from mlcourse.checks import call, seeded

    rng, tosses = seeded(222), []
    w, X = rng.normal(size=3) / 4, rng.normal(size=(60, 3))

    def run(z):
        tosses.append(np.array(z, dtype=bool))
        return np.where(z, 3.0, 1.0)

    for stream in (223, 223, 224):
        result = call(sampled_gradient, w=w, X=X, run=run, rng=seeded(stream))
    result.require([z.shape for z in tosses] == 3 * [(60,)], "one call of run", "Call run once.")
    first, again, z = tosses
    result.require(all(first == again) and any(first != z), "coins drawn from rng", "Use rng.")
    p = 1 / (1 + np.exp(-X @ w))
    result.equals(np.where(z, 3 * (1 - p), -p) @ X / 60, "Check the estimate.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("gradient_descent", "gate_objective", "train_gate", "sampled_gradient"):
    coins, sampled_curves = np.random.default_rng(18), []

    def noisy_grad(w):
        return sampled_gradient(w, X_train, lambda z: np.where(z, train_f, train_g), coins)

    for _ in range(5):
        path = np.array(gradient_descent(noisy_grad, np.zeros(3), 1 / 3, 300))  # Steps of 1.5.
        sampled_curves.append([gate_objective(w, X_train, train_f, train_g)[0] for w in path])
    _, ax = plt.subplots()
    lines = ax.plot(np.transpose(sampled_curves), color=plots.ORANGE, lw=2.5, alpha=0.5)
    lines[0].set_label("one branch per example (five runs)")
    ax.plot(soft_curve[:301], color=plots.BLUE, lw=1.2, label="both branches: the exact gradient")
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    ax.set(xlabel="step", ylabel="J", xlim=(0, 300), title="Learning from the branch taken")
    ax.legend()
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: unbiased_proof
# manual: true
# bonus: true
# points: 2
# rubric:
#   - {id: unbiased, points: 1.5, text: "Averages over both outcomes of each coin and recovers the gradient of J."}
#   - {id: noise, points: 0.5, text: "The estimate averages 400 independent tosses, so its variance is small."}

# %% [markdown]
# ### Question 19: Why that works (bonus)
#
# Show that the expectation of $\hat g$ over the coins is $\nabla J(w)$. A single toss can point the wrong way, as in the paper case. Why do the five runs nevertheless stay so close to the exact one?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# For one example, $\nabla_w\ln p=(1-p)x$ and $\nabla_w\ln(1-p)=-px$. Averaging over the coin gives
#
# $$p\,\ell_f(1-p)x-(1-p)\,\ell_g\,px=p(1-p)(\ell_f-\ell_g)x,$$
#
# which is that example's gradient. By linearity $\hat g$ has expectation $\nabla J$. It is a mean of 400 independent terms, so its standard deviation is about a twentieth of a typical term's, and the errors of successive steps partly cancel too.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 5. Blend or lottery?
#
# There is another way to soften an `if`. When the outputs $a=f(x)$ and $b=g(x)$ are vectors, we can skip the coin and return their weighted average. That gives two candidate training losses:
#
# $$\text{blend}=\ell\big(pa+(1-p)b,\ y\big),\qquad\text{lottery}=p\,\ell(a,y)+(1-p)\,\ell(b,y).$$
#
# The blend mixes the outputs. The lottery mixes the losses, and is what we have been training.

# %% [raw]
# # BEGIN QUESTION
# name: mixing_proof
# manual: true
# points: 3
# syllabus: {IF-2: "Show that for a convex loss mixing outputs costs no more than mixing losses, and find the gap for squared loss."}
# rubric:
#   - {id: convexity, points: 1, text: "Applies convexity in the first argument, with y fixed, in the right direction."}
#   - {id: gap, points: 2, text: "Derives the gap p(1 - p) times the squared distance between the two outputs."}

# %% [markdown]
# ### Question 20: The blend never costs more
#
# **(a)** Suppose that $\ell$ is convex in its first argument, though not necessarily differentiable. Show that $\text{blend}\le\text{lottery}$ for every $p\in[0,1]$.
#
# **(b)** For the squared loss $\ell(u,y)=\|u-y\|^2$, find $\text{lottery}-\text{blend}$ and simplify it to a single product.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** Fix $y$ and let $h(u)=\ell(u,y)$. By definition a convex function lies on or below its chords: $h(pa+(1-p)b)\le p\,h(a)+(1-p)\,h(b)$ for $p\in[0,1]$. The left side is the blend and the right side is the lottery.
#
# **(b)** Put $r=a-y$ and $s=b-y$. The blended output misses $y$ by $pr+(1-p)s$, so the difference is
#
# $$\begin{aligned}&p\|r\|^2+(1-p)\|s\|^2-p^2\|r\|^2-2p(1-p)\,r\cdot s-(1-p)^2\|s\|^2\\&\quad=p(1-p)\big(\|r\|^2-2\,r\cdot s+\|s\|^2\big)=p(1-p)\|a-b\|^2.\end{aligned}$$
#
# It does not depend on $y$: it is the total variance of the lottery's output.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: mixing_sides
# points: [1, 1, 1]

# %% [markdown]
# ### Exercise 21: Both mixtures
#
# Compute the blend and the lottery for each of $n$ examples, without averaging. Each example has its own gate value, and its outputs and target are rows of length $m$. The function `loss(U, Y)` takes outputs and targets of shape `(n, m)`, in that order, and returns the `(n,)` losses. It need not be convex or symmetric.
#
# *On paper first:* with squared loss, $p=\frac14$, $a=4$, $b=0$ and $y=3$, the blend costs 4 and the lottery 7. Does that agree with your answer to Question 20?
#
# <details><summary>Hint</summary>
#
# NumPy lines shapes up from the right. What would it do with `(n,)` times `(n, m)`?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def mixing_sides(loss, p, A, B, Y):
    """Return (blend, lottery), (n,) each. p: (n,). A, B: (n, m) outputs of f, g. Y: (n, m)."""
    # BEGIN SOLUTION
    share = p[:, None]
    return loss(share * A + (1 - share) * B, Y), p * loss(A, Y) + (1 - p) * loss(B, Y)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_paper_case(mixing_sides, np):
    from mlcourse.checks import call

    def squared(U, Y):
        return np.sum(np.subtract(U, Y) ** 2, axis=1)

    A, B, Y = np.array([[4.0]]), np.array([[0.0]]), np.array([[3.0]])
    result = call(mixing_sides, loss=squared, p=np.array([0.25]), A=A, B=B, Y=Y)
    result.diagnose(([7], [4]), ([4], [7]), "The blend comes first, and the lottery second.")
    result.equals(([4], [7]), "p is the share of A. Work the paper case by hand.")


# %%
# HIDDEN
def test_squared_loss_leaves_the_variance_as_the_gap(mixing_sides, np):
    from mlcourse.checks import call, seeded

    def squared(U, Y):
        return np.sum(np.subtract(U, Y) ** 2, axis=1)

    rng = seeded(225)
    p, (A, B, Y) = rng.uniform(size=5), rng.normal(size=(3, 5, 2))
    lottery = p * squared(A, Y) + (1 - p) * squared(B, Y)
    result = call(mixing_sides, loss=squared, p=p, A=A, B=B, Y=Y)
    result.equals((lottery - p * (1 - p) * squared(A, B), lottery), "Try n different from m.")


# %%
# HIDDEN
def test_any_loss_can_be_mixed(mixing_sides, np):
    from mlcourse.checks import call, seeded

    def lopsided(U, Y):
        return np.sum(np.sqrt(np.abs(np.subtract(U, Y))) + np.greater(U, Y), axis=1)

    rng = seeded(226)
    p, (A, B, Y) = np.array([0, 1, *rng.uniform(size=2)]), rng.normal(size=(3, 4, 4))
    result = call(mixing_sides, loss=lopsided, p=p, A=A, B=B, Y=Y)
    result.equals(reference.mixing_sides(lopsided, p, A, B, Y), "Use the given loss as it is.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: bent_loss
# points: [1, 2]

# %% [markdown]
# ### Exercise 22: Break the inequality
#
# Was convexity really needed? Invent a loss for scalar outputs under which the blend costs **more** than the lottery, by at least $0.001$, when $p=\frac34$, $a=1$, $b=5$ and $y=0$. It must be a reasonable loss for every target: finite, zero when $u=y$, and never decreasing as $u$ moves away from $y$ in either direction. Apply it entry by entry.
#
# *On paper first:* the absolute error just fails, with 2 for both mixtures. The squared error gives 4 and 7.
#
# <details><summary>Hint</summary>
#
# Sketch the loss against $u$ and mark the three outputs that matter. Where on your sketch is the lottery?
#
# </details>

# %% [raw]
# # BEGIN SOLUTION


# %%
def bent_loss(u, y):
    """Return the (n,) losses of the outputs u against the targets y, both of shape (n,)."""
    # BEGIN SOLUTION
    return np.sqrt(np.abs(u - y))
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_exact_outputs_are_free_and_errors_are_not(bent_loss, np):
    from mlcourse.checks import call

    result = call(bent_loss, u=np.array([0.0, -3, 9, -2]), y=np.array([0.0, -3, 0, 1]))
    losses = result.array(4)
    result.require(np.allclose(losses[:2], 0), "0 where u equals y", "Measure u against y.")
    costly = losses[2] > 0 and losses[3] >= 0
    result.require(costly, "a positive loss at u=9, and no negative one", "Errors must not pay.")


# %%
# HIDDEN
def test_a_reasonable_loss_reverses_the_inequality(bent_loss, np):
    from mlcourse.checks import call, seeded

    result = call(bent_loss, u=np.array([2.0, 1, 5]), y=np.zeros(3))
    blend, at_a, at_b = result.array(3)
    result.require(blend - 0.75 * at_a - 0.25 * at_b > 0.000999, "a dearer blend", "Bend it.")
    targets = np.repeat([0, *seeded(227).uniform(-4, 4, size=2)], 2)[:, None]
    outputs = targets + np.outer([1, -1] * 3, np.arange(41) / 4)
    result = call(bent_loss, u=outputs.ravel(), y=np.repeat(targets, 41))
    rays = result.array(6 * 41).reshape(6, 41)
    reasonable = np.allclose(rays[:, 0], 0) and np.diff(rays).min() > -1e-9
    result.require(reasonable, "0 at the target, never falling away from it", "Plot your loss.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: mixing_cases
# points: [0, 1, 1]

# %% [markdown]
# ### Exercise 23: A tie and a win
#
# Return to a convex loss, the absolute error $\ell(u,y)=|u-y|$ on scalars. Give two cases, each a tuple of numbers `(p, a, b, y)` with $0.1\le p\le0.9$ and $|a-b|\ge1$:
#
# - `tie_case`, in which the blend and the lottery cost the same;
# - `win_case`, in which the blend is cheaper by at least $0.01$.
#
# The check here looks only at the form. The figure that follows will show you whether you have succeeded.
#
# <details><summary>Hint</summary>
#
# Draw the graph of the loss, and try a few chords.
#
# </details>

# %% [raw]
# # BEGIN SOLUTION

# %%
tie_case = (0.3, -2.0, -5.0, 1.5)  # SOLUTION
win_case = (0.4, 3.0, -2.0, 0.5)  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS


# %%
def test_both_cases_have_the_right_form(tie_case, win_case):
    from mlcourse.checks import answer

    for case in (answer(tie_case), answer(win_case)):
        p, a, b, _ = case.array(4)
        allowed = 0.1 <= p <= 0.9 and abs(a - b) > 1 - 1e-9
        case.require(allowed, "p from 0.1 to 0.9, a and b at least 1 apart", "Use (p, a, b, y).")


# %%
# HIDDEN
def test_the_tie_is_a_tie(tie_case):
    from mlcourse.checks import answer

    case = answer(tie_case)
    p, a, b, y = case.array(4)
    gap = p * abs(a - y) + (1 - p) * abs(b - y) - abs(p * a + (1 - p) * b - y)
    allowed = 0.1 <= p <= 0.9 and abs(a - b) > 1 - 1e-9
    case.require(allowed and abs(gap) < 1e-7, "an allowed case with equal costs", "Compute both.")


# %%
# HIDDEN
def test_the_win_is_strict(win_case):
    from mlcourse.checks import answer

    case = answer(win_case)
    p, a, b, y = case.array(4)
    gap = p * abs(a - y) + (1 - p) * abs(b - y) - abs(p * a + (1 - p) * b - y)
    allowed = 0.1 <= p <= 0.9 and abs(a - b) > 1 - 1e-9
    case.require(allowed and gap > 0.00999, "an allowed case with a cheaper blend", "Compute both.")


# %% [raw]
# # END TESTS

# %% [raw]
# # END QUESTION

# %%
if grader.ready("mixing_sides", "bent_loss", "mixing_cases"):

    def absolute_rows(U, Y):
        return np.abs(np.subtract(U, Y)).sum(axis=1)

    def bent_rows(U, Y):
        return np.array(bent_loss(np.ravel(U), np.ravel(Y)))

    shares = np.linspace(0, 1, 201)
    _, axes = plt.subplots(1, 3, figsize=(10.5, 3.3))
    for ax, title, row_loss, (chosen, *outputs) in [
        (axes[0], "Your tie", absolute_rows, tie_case),
        (axes[1], "Your win", absolute_rows, win_case),
        (axes[2], "Your bent loss", bent_rows, (0.75, 1, 5, 0)),
    ]:
        columns = [np.full((len(shares), 1), float(number)) for number in outputs]
        blend, lottery = mixing_sides(row_loss, shares, *columns)
        ax.plot(shares, blend, lw=2.5, label="blend")
        ax.plot(shares, lottery, "--", lw=2, label="lottery")
        ax.axvline(chosen, color=plots.GREY, ls=":", label="p of the case")
        ax.set(title=title, xlabel="p", ylabel="loss")
    axes[0].legend()
    plt.show()

# %% [markdown]
# Does the choice matter for what is learned? In this last experiment the branches are as plain as can be: $f$ always says $+1$ and $g$ always says $-1$, while the target climbs smoothly from one to the other. We fit one gate to each mixture of the squared loss, with a library optimiser that keeps each weight between $-50$ and $50$. Then we run each gate in all three ways.

# %%
if grader.ready("mixing_sides"):
    ramp_x = np.linspace(-2, 2, 200)
    ramp_y = np.tanh(ramp_x) + np.random.default_rng(5).normal(scale=0.08, size=200)

    def squared_rows(U, Y):
        return np.square(np.subtract(U, Y)).sum(axis=1)

    def ramp_costs(p):
        ones = np.ones((200, 1))
        return np.mean(mixing_sides(squared_rows, p, ones, -ones, ramp_y[:, None]), axis=1)

    def ramp_gate(w):
        return expit(w[0] + w[1] * ramp_x)

    _, (left_ax, right_ax) = plt.subplots(1, 2, figsize=(10.5, 3.8))
    left_ax.scatter(ramp_x, ramp_y, 6, "0.65", label="targets")
    ramp_table = {}
    for side, mixture in enumerate(["blend", "lottery"]):
        fit = minimize(
            lambda w, s=side: ramp_costs(ramp_gate(w))[s], [0, 0], bounds=[(-50, 50)] * 2
        )
        gate, label = ramp_gate(fit.x), f"trained on the {mixture}"
        ramp_table[mixture] = [*ramp_costs(gate), ramp_costs(np.round(gate))[1]]
        left_ax.plot(ramp_x, 2 * gate - 1, lw=2, label=label)
        bars = right_ax.bar(np.arange(3) + 0.4 * side - 0.2, ramp_table[mixture], 0.38, label=label)
        right_ax.bar_label(bars, fmt="%.3f")
    left_ax.set(title="What each gate learned", xlabel="x", ylabel="blended output, 2p − 1")
    right_ax.set(title="What each gate costs", xlabel="how it is run", ylabel="mean squared error")
    right_ax.set_xticks(range(3), ["as a blend", "as a soft if", "as a hard if"])
    right_ax.set_ylim(0, 0.68)
    left_ax.legend()
    right_ax.legend(loc="upper right", ncols=2, fontsize=9)
    plt.show()

# %% [raw]
# # BEGIN QUESTION
# name: which_mixture
# manual: true
# points: 5
# syllabus: {IF-3: "Say when mixing outputs and mixing losses agree, and weigh one against the other."}
# rubric:
#   - {id: equality, points: 2, text: "Equal when p is 0 or 1 (which a sigmoid only approaches), when the outputs agree, or when the loss is affine between them. Not only for equal outputs, and p = 1/2 is no such case."}
#   - {id: experiment, points: 1, text: "The blend rewards outputs that neither branch produces, so its gate stays undecided and its low loss is not what an if delivers."}
#   - {id: tradeoff, points: 1.5, text: "The blend needs outputs in one vector space and the derivative of the loss, but evaluates it once. The lottery takes any outputs, is the random program's true cost, and bounds the blend."}
#   - {id: choice, points: 0.5, text: "Makes either choice for the case of equality, with a sound reason."}

# %% [markdown]
# ### Question 24: Which would you train?
#
# **(a)** For a convex loss, describe all the situations in which the blend and the lottery are equal. Which of them can a sigmoid gate actually reach?
#
# **(b)** The gate trained on the blend reports by far the lowest loss in the last figure. Why should that not impress someone who needs a real `if`?
#
# **(c)** Compare the two objectives. What does each require of the branches' outputs and of the loss, what does each cost to evaluate, and what does each tell you about the other?
#
# **(d)** In a problem where they are always equal, which would you implement, and why?

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# **(a)** They are equal if $p$ is 0 or 1, if $a=b$, or if $\ell(\cdot,y)$ is affine on the segment from $a$ to $b$, as the absolute error is when both outputs lie on the same side of $y$. There are no other cases: a convex function that meets a chord at an interior point coincides with the whole chord. A sigmoid only approaches 0 and 1, so just the last two occur exactly. There is nothing special about $p=\frac12$; for squared loss the gap is largest there.
#
# **(b)** That gate uses $p$ as a dial, to make values between $-1$ and $+1$ which neither branch can return. It is rewarded for staying undecided. Run as a soft `if` it is much worse than the gate trained on the lottery, and run as a hard `if` it is no better. Its training loss says little about either.
#
# **(c)** The blend needs outputs in a common vector space, and the gate's gradient passes through $\ell$, so it needs the derivative of the loss. It evaluates $\ell$ only once, and it is the right objective if the blend itself will be used. The lottery evaluates $\ell$ twice but needs only the two values, so the branches may return anything that can be scored, such as strings, or objects of different types. It is the true expected cost of the random program. For a convex loss it is also an upper bound on the blend, so a small lottery guarantees a small blend, but not conversely.
#
# **(d)** Either can be defended. The blend saves one evaluation of an expensive loss. The lottery needs no derivative of the loss, and with fixed branches its two losses can be computed once and stored, which makes it the simpler choice here.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## What you now know
#
# - How two assumptions about a function become a guarantee for an algorithm, one short line at a time.
# - How to put a proof on trial, by computing both sides of each line on runs that obey its premises and on runs that do not.
# - How a bound compares with real runs, and what to check before you quote it.
# - How to learn the condition of an `if` between two black boxes, and how to choose the objective for it.
#
# Every step in this lesson looked at all the data. In Lesson 3 each step looks at a single example, and the examples are handwritten digits.
