version: 1

tf.linalg.inv:
  aliases: [tf.compat.v1.matrix_inverse]
  signature: "input: tensor, adjoint=False, name=None"
  returns: floating(input)
  native:
    - when: not adjoint
      both: xp.linalg.inv(input)
  support: linalg.inv
  samples:
    - tf.linalg.inv(spd(2, 3, 3) + unit(3, 3) / 4), tf.linalg.inv(spd(2, 3, 3) + unit(3, 3) / 4, adjoint=True)

tf.linalg.det:
  aliases: [tf.compat.v1.matrix_determinant]
  signature: "input: tensor, name=None"
  returns: floating(input)
  native: xp.linalg.det(input)
  samples:
    - tf.linalg.det(spd(2, 3, 3) + unit(3, 3) / 4), tf.linalg.det(real(2, 2))

tf.linalg.cholesky:
  aliases: [tf.compat.v1.cholesky]
  signature: "input: tensor, name=None"
  returns: floating(input)
  native: xp.linalg.cholesky(input)
  samples:
    - tf.linalg.cholesky(spd(2, 3, 3))

tf.linalg.slogdet:
  support: linalg.slogdet
  samples:
    - tf.linalg.slogdet(-(spd(2, 3, 3) + unit(3, 3) / 4))

tf.linalg.logdet:
  returns: floating(matrix)
  support: linalg.logdet
  samples:
    - tf.linalg.logdet(spd(2, 3, 3))

tf.linalg.solve:
  aliases: [tf.compat.v1.matrix_solve]
  signature: "matrix: tensor, rhs: tensor, adjoint=False, name=None"
  returns: floating(matrix)
  native:
    - when: not adjoint
      torch: torch.linalg.solve(matrix, rhs)
    # Paddle crashes in the gradient if one side is constant.
    - when: not adjoint and is_constant(matrix) and is_constant(rhs)
      paddle: paddle.linalg.solve(matrix, rhs)
  support: linalg.solve
  samples:
    - tf.linalg.solve(spd(2, 3, 3) + unit(3, 3) / 4, real(2, 3, 2)), tf.linalg.solve(spd(2, 3, 3) + unit(3, 3) / 4, real(2, 3, 1), adjoint=True)
    - tf.linalg.solve(tf.constant([[2.0, 1.0], [0.5, 3.0]]), tf.eye(2))

tf.linalg.triangular_solve:
  aliases: [tf.compat.v1.matrix_triangular_solve]
  signature: "matrix: tensor, rhs: tensor, lower=True, adjoint=False, name=None"
  returns: floating(matrix)
  native:
    - when: lower and not adjoint
      torch: torch.linalg.solve_triangular(matrix, rhs, upper=False)
    - when: not lower and not adjoint
      torch: torch.linalg.solve_triangular(matrix, rhs, upper=True)
    # Paddle's gradient is garbage if the right side is constant.
    - when: lower and not adjoint and is_constant(matrix) and is_constant(rhs)
      paddle: paddle.linalg.triangular_solve(matrix, rhs, upper=False)
    - when: not lower and not adjoint and is_constant(matrix) and is_constant(rhs)
      paddle: paddle.linalg.triangular_solve(matrix, rhs, upper=True)
  support: linalg.triangular_solve
  samples:
    - tf.linalg.triangular_solve(spd(2, 3, 3), real(3, 2)), tf.linalg.triangular_solve(spd(3, 3), real(3, 1), lower=False, adjoint=True)
    - tf.linalg.triangular_solve(spd(3, 3), real(2, 3, 1), lower=False), tf.linalg.triangular_solve(spd(2, 2), tf.eye(2)), tf.linalg.triangular_solve(tf.eye(2) + 1.0, real(2, 2))
    - tf.linalg.triangular_solve(tf.eye(2) + 1.0, tf.ones([2, 1])), tf.linalg.triangular_solve(tf.eye(2) + 1.0, tf.ones([2, 1]), False)

tf.linalg.cholesky_solve:
  aliases: [tf.compat.v1.cholesky_solve]
  signature: "chol: tensor, rhs: tensor, name=None"
  returns: floating(chol)
  native:
    - when: is_constant(chol)
      torch: torch.cholesky_solve(rhs, chol)
    - when: is_constant(chol) and is_constant(rhs)
      paddle: paddle.linalg.cholesky_solve(rhs, chol)
  support: linalg.cholesky_solve
  samples:
    - tf.linalg.cholesky_solve(tf.linalg.cholesky(spd(3, 3)), real(3, 2))
    - tf.linalg.cholesky_solve(tf.constant([[2.0, 9.0], [0.5, 3.0]]), real(2, 3)), tf.linalg.cholesky_solve(tf.constant([[2.0, 9.0], [0.5, 3.0]]), tf.eye(2))

tf.linalg.lstsq:
  aliases: [tf.compat.v1.matrix_solve_ls]
  signature: "matrix: tensor, rhs: tensor, l2_regularizer=0.0, fast=True, name=None"
  returns: floating(matrix)
  support: linalg.lstsq
  samples:
    - tf.linalg.lstsq(real(6, 2), real(6, 1)), tf.linalg.lstsq(real(2, 5), real(2, 1), 0.5)
    - code: tf.linalg.lstsq(real(6, 2), real(6, 1), fast=False)
      gradient: TensorFlow has none

tf.linalg.qr:
  aliases: [tf.compat.v1.qr]
  support: linalg.qr
  samples:
    - tf.linalg.qr(real(4, 2)), tf.linalg.qr(real(2, 2, 3))
    - tf.linalg.qr(real(4, 2)).r
    - code: tf.linalg.qr(real(3, 2), full_matrices=True)
      gradient: TensorFlow has none

tf.linalg.svd:
  aliases: [tf.compat.v1.svd]
  support: linalg.svd
  note: The signs of the vectors are not defined, and may differ from those that TensorFlow gave.
  samples:
    - |
      s, u, v = tf.linalg.svd(real(2, 4, 2))
      s, u * u, v * v, tf.linalg.svd(real(2, 2, 3), compute_uv=False)
    - code: tf.linalg.svd(real(2, 3), full_matrices=True)
      compare: shape

tf.linalg.eigh:
  aliases: [tf.compat.v1.self_adjoint_eig]
  support: linalg.eigh
  note: The signs of the vectors are not defined, and may differ from those that TensorFlow gave.
  samples:
    - |
      values, vectors = tf.linalg.eigh(spd(2, 3, 3) + unit(3, 3) / 4)
      values, vectors * vectors

tf.linalg.eigvalsh:
  aliases: [tf.compat.v1.self_adjoint_eigvals]
  signature: "tensor: tensor, name=None"
  returns: floating(tensor)
  native:
    - when: is_float(tensor) and is_constant(tensor)
      both: xp.linalg.eigvalsh(tensor)
  support: linalg.eigvalsh
  samples:
    - tf.linalg.eigvalsh(spd(2, 3, 3) + unit(3, 3) / 4)
    - tf.linalg.eigvalsh(tf.constant([[[2.0, 9.0], [0.5, 3.0]], [[1.0, 0.0], [4.0, 3.0]]]))

tf.linalg.eig:
  aliases: [tf.eig]
  support: linalg.eig
  note: The order of the eigenvalues, and the phase of the vectors, may differ from those that TensorFlow gave.
  samples:
    - |
      values, vectors = tf.eig(real(3, 3))
      tf.reduce_sum(tf.abs(values) * tf.abs(vectors), 1)

tf.linalg.eigvals:
  aliases: [tf.eigvals]
  support: linalg.eigvals
  note: The order of the eigenvalues may differ from the one that TensorFlow gave.
  samples:
    - tf.reduce_sum(tf.abs(tf.eigvals(real(2, 3, 3))))

tf.linalg.pinv:
  signature: "a, rcond=None, validate_args: ignored = False, name=None"
  returns: floating(a)
  support: linalg.pinv
  samples:
    - tf.linalg.pinv(real(2, 4, 2))
    - tf.linalg.pinv([[1.0, 2.0], [2.0, 4.001]], rcond=0.01)

tf.linalg.matrix_rank:
  signature: "a, tol=None, validate_args: ignored = False, name=None"
  returns: int32
  support: linalg.matrix_rank
  gradient: false
  samples:
    - tf.linalg.matrix_rank([[1.0, 2.0], [2.0, 4.0]]), tf.linalg.matrix_rank(real(2, 3, 3), tol=1.0)

tf.linalg.expm:
  returns: floating(input)
  support: linalg.expm
  samples:
    - tf.linalg.expm(real(2, 3, 3))

tf.linalg.sqrtm:
  aliases: [tf.matrix_square_root]
  returns: floating(input)
  support: linalg.sqrtm
  samples:
    - tf.linalg.sqrtm(spd(2, 3, 3) + unit(3, 3) / 4)

tf.linalg.lu:
  support: linalg.lu
  gradient: false
  samples:
    - code: tf.linalg.lu(real(2, 3, 3))
      gradient: TensorFlow has none

tf.linalg.lu_reconstruct:
  signature: "lower_upper, perm, validate_args: ignored = False, name=None"
  returns: floating(lower_upper)
  support: linalg.lu_reconstruct
  samples:
    - tf.linalg.lu_reconstruct(spd(3, 3), [1, 2, 0])

tf.linalg.lu_solve:
  signature: "lower_upper, perm, rhs, validate_args: ignored = False, name=None"
  returns: floating(lower_upper)
  support: linalg.lu_solve
  samples:
    - tf.linalg.lu_solve(spd(3, 3), [1, 2, 0], real(3, 2))

tf.linalg.lu_matrix_inverse:
  signature: "lower_upper, perm, validate_args: ignored = False, name=None"
  returns: floating(lower_upper)
  support: linalg.lu_matrix_inverse
  samples:
    - tf.linalg.lu_matrix_inverse(spd(3, 3), [1, 2, 0])

tf.linalg.LinearOperatorFullMatrix:
  support: linear_operators.LinearOperatorFullMatrix
  samples:
    - |
      op = tf.linalg.LinearOperatorFullMatrix(spd(3, 3))
      op.trace(), op.determinant(), op.add_to_tensor(real(3, 3)), op.inverse().diag_part()

tf.linalg.LinearOperatorLowerTriangular:
  support: linear_operators.LinearOperatorLowerTriangular
  samples:
    - |
      op = tf.linalg.LinearOperatorLowerTriangular(spd(3, 3), is_non_singular=True)
      op.matmul(real(3, 2), adjoint=True), op.solve(real(2, 3), adjoint_arg=True), op.solvevec(real(3))

tf.linalg.LinearOperatorDiag:
  support: linear_operators.LinearOperatorDiag
  samples:
    - |
      op = tf.linalg.LinearOperatorDiag(positive(3))
      op.to_dense(), op.matvec(real(3)), op.log_abs_determinant(), op.adjoint().trace()

tf.linalg.LinearOperatorIdentity:
  support: linear_operators.LinearOperatorIdentity
  samples:
    - |
      op = tf.linalg.LinearOperatorIdentity(3)
      op.to_dense(), op.matvec(real(3)), op.log_abs_determinant(), op.adjoint().trace()

tf.linalg.logm:
  unsupported: Neither target has a matrix logarithm. Use scipy.linalg.logm on an array.

tf.linalg.tridiagonal_solve:
  aliases: [tf.linalg.tridiagonal_matmul, tf.linalg.banded_triangular_solve, tf.linalg.eigh_tridiagonal]
  unsupported: The targets have no banded matrices. Build the dense matrix, and use solve, matmul or eigh.
