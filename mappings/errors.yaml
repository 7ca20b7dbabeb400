version: 1

tf.errors.OpError:
  aliases: [tf.compat.v1.OpError]
  support: plain.errors.OpError
  note: The target's own ops raise RuntimeError or ValueError, which this does not catch.
  tested_in: tests/nn/test_runtime_names.py

tf.errors.CancelledError:
  support: plain.errors.CancelledError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.UnknownError:
  support: plain.errors.UnknownError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.InvalidArgumentError:
  support: plain.errors.InvalidArgumentError
  note: The target's own ops raise RuntimeError or ValueError, which this does not catch.
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.DeadlineExceededError:
  support: plain.errors.DeadlineExceededError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.NotFoundError:
  support: plain.errors.NotFoundError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.AlreadyExistsError:
  support: plain.errors.AlreadyExistsError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.PermissionDeniedError:
  support: plain.errors.PermissionDeniedError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.ResourceExhaustedError:
  support: plain.errors.ResourceExhaustedError
  note: The target's own ops raise RuntimeError or ValueError, which this does not catch.
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.FailedPreconditionError:
  support: plain.errors.FailedPreconditionError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.AbortedError:
  support: plain.errors.AbortedError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.OutOfRangeError:
  support: plain.errors.OutOfRangeError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.UnimplementedError:
  support: plain.errors.UnimplementedError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.InternalError:
  support: plain.errors.InternalError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.UnavailableError:
  support: plain.errors.UnavailableError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.DataLossError:
  support: plain.errors.DataLossError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes

tf.errors.UnauthenticatedError:
  support: plain.errors.UnauthenticatedError
  tested_in: tests/nn/test_runtime_names.py::test_errors_have_tensorflows_codes
