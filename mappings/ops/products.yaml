version: 1

tf.linalg.matmul:
  aliases: [tf.matmul]
  signature: "a: tensor, b: tensor, transpose_a=False, transpose_b=False, adjoint_a=False, adjoint_b=False, a_is_sparse: ignored = False, b_is_sparse: ignored = False, *, grad_a: ignored = False, grad_b: ignored = False, name=None"
  returns: like(a)
  native:
    - when: not transpose_a and not transpose_b
      both: a @ b
    - when: not transpose_a and transpose_b
      both: a @ b.mT
    - when: transpose_a and not transpose_b
      both: a.mT @ b
  support: products.matmul
  samples:
    - tf.matmul(real(2, 3), real(3, 2)), tf.matmul(real(2, 3, 4), real(4, 2)), tf.matmul(whole(2, 3), whole(3, 1))
    - tf.matmul(real(2, 3), real(2, 3), transpose_b=True), tf.matmul(real(2, 3), real(2, 3), True), tf.matmul(real(2, 3), real(4, 2), True, True)
    - tf.matmul(tf.complex(real(2, 4), real(2, 4)), tf.complex(real(2, 4), real(2, 4)), adjoint_a=True), tf.matmul(real(2, 3), np.ones((3, 1), np.float32), b_is_sparse=True)

tf.linalg.matvec:
  signature: "a: tensor, b: tensor, transpose_a=False, adjoint_a=False, a_is_sparse: ignored = False, b_is_sparse: ignored = False, name=None"
  returns: like(a)
  native:
    - when: is_float(a) and not transpose_a and not adjoint_a
      both: (a @ b[..., None])[..., 0]
  support: products.matvec
  samples:
    - tf.linalg.matvec(real(2, 3, 4), real(2, 4)), tf.linalg.matvec(real(2, 3), real(2), transpose_a=True)

tf.tensordot:
  aliases: [tf.linalg.tensordot]
  signature: "a: tensor, b: tensor, axes, name=None"
  returns: like(a)
  native:
    - when: is_index(axes) and is_float(a)
      torch: torch.tensordot(a, b, dims=axes)
    - when: is_index(axes) and is_float(a) and is_first_order(a) and is_first_order(b)
      paddle: paddle.tensordot(a, b, axes=axes)
  support: products.tensordot
  samples:
    - tf.tensordot(real(2, 3, 4), real(4, 2), 1), tf.tensordot(real(2), real(3), 0), tf.tensordot(real(2, 3), real(2, 3), axes=2)
    - tf.tensordot(real(2, 3, 4), real(3, 2), [[0, 1], [-1, 0]]), tf.tensordot(whole(2, 3), whole(2, 3), (1, 1))

tf.einsum:
  aliases: [tf.linalg.einsum]
  signature: "equation, *inputs: tensors, optimize: ignored = None, name=None"
  returns: like(inputs)
  native:
    - torch: torch.einsum(equation, *inputs)
    - when: is_float(inputs) and is_first_order(inputs)
      paddle: paddle.einsum(equation, *inputs)
  support: products.einsum
  samples:
    - tf.einsum("bij,bkj->bik", real(2, 3, 4), real(2, 3, 4)), tf.einsum("...j,j", real(2, 3, 4), real(4)), tf.einsum("ii->i", real(3, 3))
    - tf.einsum("ij,jk,k->i", real(2, 3), real(3, 4), real(4)), tf.einsum("ij,ij", whole(2, 3), whole(2, 3))

tf.linalg.cross:
  aliases: [tf.compat.v1.cross]
  signature: "a: tensor, b: tensor, name=None"
  returns: like(a)
  support: products.cross
  samples:
    - tf.linalg.cross(real(3, 3), real(3, 3))

tf.linalg.matrix_transpose:
  aliases: [tf.compat.v1.matrix_transpose, tf.compat.v1.linalg.transpose]
  signature: "a: tensor, name=None, conjugate=False"
  returns: view(a)
  native:
    - when: not conjugate
      both: a.mT
  support: products.matrix_transpose
  samples:
    - tf.linalg.matrix_transpose(real(2, 3, 4)), tf.linalg.matrix_transpose(tf.complex(real(2, 4), real(2, 4)), conjugate=True)

tf.linalg.adjoint:
  returns: view(matrix)
  support: products.adjoint
  samples:
    - tf.linalg.adjoint(tf.complex(real(2, 4), real(2, 4)))

tf.norm:
  aliases: [tf.linalg.norm]
  signature: 'tensor: tensor, ord="euclidean", axis: ints = None, keepdims=None, name=None'
  renamed: {keep_dims: keepdims}
  returns: like(tensor)
  native:
    - when: is_float(tensor) and (ord == "euclidean" or ord == 2) and (axis is None or is_index(axis))
      torch: torch.linalg.vector_norm(tensor, dim=axis, keepdim=keepdims)
    # The gradient of Paddle's norm is too small near zero, and over a whole large tensor its sum drifts.
    - when: is_float(tensor) and is_constant(tensor) and (ord == "euclidean" or ord == 2) and axis is None and keepdims is None
      paddle: paddle.sqrt(paddle.sum(tensor ** 2))
    - when: is_float(tensor) and is_constant(tensor) and (ord == "euclidean" or ord == 2) and is_index(axis)
      paddle: paddle.linalg.norm(tensor, axis=axis, keepdim=keepdims)
  support: norms.norm
  samples:
    - tf.norm(real(2, 3, 4)), tf.norm(real(2, 3), axis=1, keepdims=True), tf.norm(tf.zeros(2))
    - tf.norm(real(2, 3), 1), tf.norm(real(2, 3), np.inf, 0), tf.norm(real(2, 3), 3, -1), tf.norm(real(2, 3, 4), "fro", [0, 2])
    - tf.norm(real(2, 3, 4), 1, [2, 1]), tf.norm(real(2, 3, 4), np.inf, (0, 1), True), tf.norm(real(1, 3, 2), 2, [1, 2])
    - tf.norm(tf.reshape(tf.range(8.0), [2, 2, 2]), axis=-1, keepdims=True), tf.norm(tf.eye(2), axis=0)

tf.linalg.normalize:
  support: norms.normalize
  samples:
    - tf.linalg.normalize(real(2, 3), 1, axis=1)

tf.linalg.diag:
  aliases: [tf.compat.v1.matrix_diag]
  signature: "diagonal: tensor, name=None, k=0, num_rows=-1, num_cols=-1, padding_value=0, align: ignored = 'RIGHT_LEFT'"
  returns: like(diagonal)
  native:
    - when: is_tensor(diagonal) and is_float(diagonal)
      torch: torch.diag_embed(diagonal)
    - when: is_tensor(diagonal) and is_float(diagonal) and is_constant(diagonal)
      paddle: paddle.diag_embed(diagonal)
  support: diagonals.diag
  samples:
    - tf.linalg.diag(real(2, 3)), tf.linalg.diag(real(2), k=-1), tf.linalg.diag(whole(2), k=1, num_rows=2, num_cols=4, padding_value=9)
    - tf.linalg.diag(tf.ones([2, 3]))

tf.linalg.diag_part:
  aliases: [tf.compat.v1.matrix_diag_part]
  signature: "input: tensor, name=None, k=0, padding_value: ignored = 0, align: ignored = 'RIGHT_LEFT'"
  returns: like(input)
  native:
    - when: is_tensor(input) and is_float(input) and not outlives_update(input)
      torch: torch.diagonal(input, dim1=-2, dim2=-1)
      paddle: paddle.diagonal(input, axis1=-2, axis2=-1)
  support: diagonals.diag_part
  samples:
    - tf.linalg.diag_part(real(2, 3, 4)), tf.linalg.diag_part(real(2, 3), k=1)

tf.linalg.set_diag:
  aliases: [tf.compat.v1.matrix_set_diag]
  signature: 'input: tensor, diagonal: tensor, name=None, k=0, align: ignored = "RIGHT_LEFT"'
  returns: like(input)
  support: diagonals.set_diag
  samples:
    - tf.linalg.set_diag(real(2, 3, 4), real(2, 3)), tf.linalg.set_diag(real(2, 3, 4), real(2, 2), k=-1)

tf.linalg.tensor_diag:
  aliases: [tf.compat.v1.diag]
  returns: like(diagonal)
  support: diagonals.tensor_diag
  samples:
    - tf.linalg.tensor_diag(real(3)), tf.linalg.tensor_diag(real(2, 3))

tf.linalg.tensor_diag_part:
  aliases: [tf.compat.v1.diag_part]
  returns: like(input)
  support: diagonals.tensor_diag_part
  samples:
    - tf.linalg.tensor_diag_part(real(3, 3)), tf.linalg.tensor_diag_part(real(2, 3, 2, 3))

tf.linalg.trace:
  aliases: [tf.compat.v1.trace]
  signature: "x: tensor, name=None"
  returns: like(x)
  native:
    - when: is_tensor(x) and is_float(x)
      torch: torch.diagonal(x, dim1=-2, dim2=-1).sum(-1)
      paddle: paddle.diagonal(x, axis1=-2, axis2=-1).sum(-1)
  support: diagonals.trace
  samples:
    - tf.linalg.trace(real(2, 3, 4)), tf.linalg.trace(whole(2, 3))

tf.linalg.band_part:
  aliases: [tf.compat.v1.matrix_band_part]
  signature: "input: tensor, num_lower, num_upper, name=None"
  returns: like(input)
  native:
    - when: num_lower == -1 and num_upper == 0
      both: xp.tril(input)
    - when: num_lower == 0 and num_upper == -1
      both: xp.triu(input)
  support: diagonals.band_part
  samples:
    - tf.linalg.band_part(real(2, 3, 4), -1, 0), tf.linalg.band_part(real(2, 3, 4), 0, -1), tf.linalg.band_part(real(2, 3, 4), 1, 1), tf.linalg.band_part(mask(3, 3), -1, 0)
