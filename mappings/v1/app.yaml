# Flags and logging.
version: 1

tf.compat.v1.flags.FLAGS:
  support: plain.flags.FLAGS
  tested_in: tests/graph/test_app.py

tf.compat.v1.flags.DEFINE_string:
  support: plain.flags.DEFINE_string
  tested_in: tests/graph/test_app.py

tf.compat.v1.flags.DEFINE_integer:
  support: plain.flags.DEFINE_integer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_float:
  support: plain.flags.DEFINE_float
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_enum:
  support: plain.flags.DEFINE_enum
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_list:
  support: plain.flags.DEFINE_list
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_multi_string:
  support: plain.flags.DEFINE_multi_string
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_multi_integer:
  support: plain.flags.DEFINE_multi_integer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_multi_float:
  support: plain.flags.DEFINE_multi_float
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.mark_flag_as_required:
  support: plain.flags.mark_flag_as_required
  tested_in: tests/graph/test_app.py

tf.compat.v1.flags.mark_flags_as_required:
  support: plain.flags.mark_flags_as_required
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.flags.DEFINE_boolean:
  aliases: [tf.compat.v1.flags.DEFINE_bool]
  support: plain.flags.DEFINE_boolean
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.app.run:
  support: plain.flags.run_app
  tested_in: tests/graph/test_app.py

tf.get_logger:
  support: plain.logs.get_logger
  tested_in: tests/graph/test_app.py

tf.compat.v1.logging.set_verbosity:
  support: plain.logs.set_verbosity
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.get_verbosity:
  support: plain.logs.get_verbosity
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.log_if:
  support: plain.logs.log_if
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.log_every_n:
  support: plain.logs.log_every_n
  tested_in: tests/graph/test_app.py

tf.compat.v1.logging.log_first_n:
  support: plain.logs.log_first_n
  tested_in: tests/graph/test_app.py

tf.compat.v1.logging.DEBUG:
  support: plain.logs.DEBUG
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.INFO:
  support: plain.logs.INFO
  tested_in: tests/graph/test_app.py

tf.compat.v1.logging.WARN:
  support: plain.logs.WARN
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.ERROR:
  support: plain.logs.ERROR
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.FATAL:
  support: plain.logs.FATAL
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.log:
  aliases: [tf.compat.v1.logging.vlog]
  support: plain.logs.log_at
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.warning:
  aliases: [tf.compat.v1.logging.warn]
  support: plain.logs.log_warning
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.debug:
  support: plain.logs.log_debug
  tested_in: tests/graph/test_app.py

tf.compat.v1.logging.info:
  support: plain.logs.log_info
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.error:
  support: plain.logs.log_error
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.logging.fatal:
  support: plain.logs.log_fatal
  tested_in: tests/contrib/test_programs.py
