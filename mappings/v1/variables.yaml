# Variables and scopes of a graph.
version: 1

tf.compat.v1.Variable:
  support: v1.values.VariableV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.global_variables:
  aliases: [tf.compat.v1.all_variables]
  support: plain.graph.variables.global_variables
  tested_in: tests/graph/test_programs.py

tf.compat.v1.global_variables_initializer:
  aliases: [tf.compat.v1.initialize_all_variables]
  support: plain.graph.variables.global_variables_initializer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.local_variables_initializer:
  aliases: [tf.compat.v1.initialize_local_variables]
  support: plain.graph.variables.local_variables_initializer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.variables_initializer:
  aliases: [tf.compat.v1.initialize_variables, tf.compat.v1.initializers.variables]
  support: plain.graph.variables.variables_initializer
  tested_in: tests/graph/test_programs.py

tf.compat.v1.tables_initializer:
  aliases: [tf.compat.v1.initialize_all_tables]
  support: plain.graph.variables.tables_initializer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.local_variables:
  support: plain.graph.variables.local_variables
  tested_in: tests/graph/test_programs.py

tf.compat.v1.trainable_variables:
  support: plain.graph.variables.trainable_variables
  tested_in: tests/graph/test_programs.py

tf.compat.v1.model_variables:
  support: plain.graph.variables.model_variables
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.moving_average_variables:
  support: plain.graph.variables.moving_average_variables
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.is_variable_initialized:
  support: plain.graph.variables.is_variable_initialized
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.report_uninitialized_variables:
  support: plain.graph.variables.report_uninitialized_variables
  tested_in: tests/graph/test_programs.py

tf.compat.v1.assert_variables_initialized:
  support: plain.graph.variables.assert_variables_initialized
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.variable_scope:
  support: plain.graph.scopes.variable_scope
  tested_in: tests/graph/test_programs.py

tf.compat.v1.variable_op_scope:
  support: plain.graph.scopes.variable_op_scope
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.VariableScope:
  support: plain.graph.scopes.VariableScope
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.AUTO_REUSE:
  support: plain.graph.scopes.AUTO_REUSE
  tested_in: tests/graph/test_programs.py

tf.compat.v1.get_variable:
  support: plain.graph.scopes.get_variable
  tested_in: tests/graph/test_programs.py

tf.compat.v1.get_local_variable:
  by_position: 4
  support: plain.graph.scopes.get_local_variable
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.get_variable_scope:
  support: plain.graph.scopes.get_variable_scope
  tested_in: tests/graph/test_programs.py

tf.compat.v1.no_regularizer:
  support: plain.graph.scopes.no_regularizer
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.make_template:
  support: plain.graph.scopes.Template
  tested_in: tests/graph/test_programs.py

tf.compat.v1.fixed_size_partitioner:
  aliases: [tf.compat.v1.variable_axis_size_partitioner, tf.compat.v1.min_max_variable_partitioner, tf.compat.v1.create_partitioned_variables]
  unsupported: Variables are not partitioned in a port. Remove the partitioner.
