"""The graphs of Part II, and a few awkward ones, as text."""

OSCILLATOR = """
    Se:F > 1:v > I:m
    1:v > C:1/K
    1:v > R:b
"""
MOTOR = """
    Se:U > 1:i > GY:k > 1:omega > I:J
    1:i > R:R
    1:i > I:L
    1:omega > R:b
"""
ELASTIC_PENDULUM = """
    x = integral(vx)
    y = integral(vy)
    r = sqrt(x**2 + y**2)
    1:vx > I(px):m
    Se:m*g > 1:vy > I(py):m
    1:vx > MTF:x/r > 0:Fr
    1:vy > MTF:y/r > 0:Fr
    0:Fr > C(q):1/K
"""
WHEELS = """
    1:Vx1 > C(x1):1/K1
    1:Vx1 > R:b1
    1:Vx2 > C(x2):1/K2
    1:Vx2 > R:b2
"""
BODY = """
    Se:M*g > 1:Vy > I(p):M
    1:ω > I(h):J
"""
MULTIPORT_TF = f"""{BODY}{WHEELS}
    T = [[1, -a], [1, b]]
    (1:Vy, 1:ω) > TF:T > (1:Vx1, 1:Vx2)
"""
FIRST_TRANSLATION = f"""{BODY}{WHEELS}
    1:Vy > 0:Fx1 > 1:Vx1
    0:Fx1 > TF:1/a > 1:ω
    1:Vy > 0:Fx2 > 1:Vx2
    1:ω > TF:b > 0:Fx2
"""
SECOND_TRANSLATION = f"""{BODY}{WHEELS}
    L = a + b
    1:Vx1 > TF:b/L > 0:F > 1:Vy
    1:Vx2 > TF:a/L > 0:F
    1:Vx1 > TF:-1/L > 0:Γ > 1:ω
    1:Vx2 > TF:1/L > 0:Γ
"""
MULTIPORT_I = f"""{WHEELS}
    L = a + b
    T = [[1, -a], [1, b]]
    Mx = transpose(inverse(T))*diag(M, J)*inverse(T)
    Se:M*g*b/L > 1:Vx1
    Se:M*g*a/L > 1:Vx2
    (1:Vx1, 1:Vx2) > I(p1, p2):Mx
"""
CAPACITOR = """
    E(q, x) = q**2*x/(2*epsilon*S)
    Se:U > 1:i > R:R
    1:i > C:E
    1:v > C:E
    1:v > I(p):m
    1:v > C(s):1/k
    1:v > R:b
"""
RIGID_BODY = """
    J = diag(Jx, Jy, Jz)
    1:V[3] > I(p):m
    1:V > EJS-F:omega
    1:omega[3] > I(h):J
    1:omega > EJS-C
"""
PUSHED_BODY = f"""{RIGID_BODY}
    F = [Fx, Fy, Fz]
    Gamma = [Cx, Cy, Cz]
    Se:F > 1:V
    Se:Gamma > 1:omega
"""
TWO_POINT_BODY = f"""{RIGID_BODY}
    Q = attitude(omega)
    G = integral(V0)
    XA = -cross([ax, ay, az])
    XB = -cross([bx, by, bz])
    P = [0, 0, -m*g]
    FB = [Fx, Fy, Fz]
    1:V > MTF:Q > 1:V0[3]
    Se:P > 1:V0
    1:V > 0:A[3] > MTF:Q > 1:VA0[3] > C(OA):1/K
    1:omega > TF:XA > 0:A
    1:V > 0:B[3] > MTF:Q > 1:VB0[3]
    1:omega > TF:XB > 0:B
    Se:FB > 1:VB0
"""


def chain(masses):
    """Masses in a row, each tied to the last by a spring and a damper. A force pulls the last."""
    lines = ["1:v1 > I:m1", "1:v1 > C:1/k1", "1:v1 > R:b1", f"Se:F > 1:v{masses}"]
    for i in range(2, masses + 1):
        lines += [f"1:v{i} > 0:F{i} > 1:v{i - 1}", f"1:v{i} > I:m{i}"]
        lines += [f"0:F{i} > 1:w{i} > C:1/k{i}", f"1:w{i} > R:b{i}"]
    return "\n".join(lines)
