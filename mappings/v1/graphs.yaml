# Graphs, placeholders, sessions and gradients.
version: 1

tf.compat.v1.enable_eager_execution:
  aliases: [tf.compat.v1.enable_v2_behavior, tf.contrib.eager.enable_eager_execution]
  support: v1.backend.enable_eager_execution
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.disable_eager_execution:
  support: v1.backend.disable_eager_execution
  tested_in: tests/graph/test_programs.py

tf.compat.v1.disable_v2_behavior:
  support: v1.backend.disable_eager_execution
  tested_in: tests/graph/test_programs.py

tf.executing_eagerly:
  support: plain.ordering.executing_eagerly
  tested_in: tests/graph/test_programs.py

tf.Graph:
  support: plain.graph.graphs.Graph
  tested_in: tests/graph/test_programs.py

tf.compat.v1.Tensor:
  support: plain.graph.nodes.Node
  tested_in: tests/contrib/test_programs.py

tf.Operation:
  support: plain.graph.nodes.Operation
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.GraphKeys:
  support: plain.graph.graphs.GraphKeys
  tested_in: tests/graph/test_programs.py

tf.compat.v1.get_default_graph:
  support: plain.graph.graphs.get_default_graph
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.reset_default_graph:
  support: plain.graph.graphs.reset_default_graph
  tested_in: tests/graph/test_programs.py

tf.compat.v1.placeholder:
  returns: typed(dtype)
  support: plain.graph.ops.placeholder
  tested_in: tests/graph/test_programs.py

tf.compat.v1.placeholder_with_default:
  returns: like(input)
  support: plain.graph.ops.placeholder_with_default
  tested_in: tests/graph/test_programs.py

tf.compat.v1.sparse_placeholder:
  aliases: [tf.compat.v1.sparse.placeholder]
  support: v1.values.sparse_placeholder
  tested_in: tests/graph/test_programs.py

tf.compat.v1.sparse.SparseTensor:
  aliases: [tf.compat.v1.SparseTensor]
  support: v1.values.SparseTensorV1
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.IndexedSlices:
  returns: Tensors
  support: v1.values.IndexedSlicesV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.TensorArray:
  support: v1.values.TensorArrayV1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.SparseTensorValue:
  support: plain.graph.sessions.SparseTensorValue
  tested_in: tests/graph/test_programs.py

tf.compat.v1.Print:
  stateful: true
  support: plain.graph.objects.print_through
  tested_in: tests/contrib/test_programs.py

tf.group:
  support: plain.ordering.group
  tested_in: tests/graph/test_programs.py

tf.no_op:
  support: plain.ordering.no_op
  tested_in: tests/graph/test_programs.py

tf.control_dependencies:
  support: plain.ordering.control_dependencies
  tested_in: tests/graph/test_programs.py

tf.init_scope:
  support: plain.ordering.init_scope
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.colocate_with:
  support: plain.graph.ops.colocate_with
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.op_scope:
  support: plain.graph.ops.op_scope
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.add_to_collection:
  support: plain.graph.ops.add_to_collection
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.add_to_collections:
  support: plain.graph.ops.add_to_collections
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.get_collection:
  support: plain.graph.ops.get_collection
  tested_in: tests/graph/test_programs.py

tf.compat.v1.get_collection_ref:
  support: plain.graph.ops.get_collection_ref
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.get_default_session:
  support: plain.graph.ops.get_default_session
  tested_in: tests/contrib/test_programs.py

tf.tuple:
  support: plain.ordering.synchronized
  tested_in: tests/graph/test_programs.py

tf.name_scope:
  support: plain.modules.NameScope
  tested_in: tests/graph/test_programs.py

tf.compat.v1.name_scope:
  support: plain.graph.ops.name_scope_v1
  tested_in: tests/graph/test_programs.py

tf.compat.v1.get_static_value:
  aliases: [tf.python.framework.tensor_util.constant_value, tf.contrib.util.constant_value]
  support: plain.graph.ops.constant_value
  tested_in: tests/graph/test_programs.py

tf.python.ops.with_dependencies:
  support: plain.graph.ops.with_dependencies
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.Session:
  support: plain.graph.sessions.Session
  tested_in: tests/graph/test_programs.py

tf.compat.v1.InteractiveSession:
  support: plain.graph.sessions.InteractiveSession
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.OptimizerOptions:
  support: plain.graph.sessions.OptimizerOptions
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.RunOptions:
  support: plain.graph.sessions.RunOptions
  tested_in: tests/contrib/test_programs.py

tf.compat.v1.ConfigProto:
  aliases: [tf.compat.v1.GPUOptions, tf.compat.v1.GraphOptions, tf.compat.v1.RunMetadata]
  support: plain.graph.sessions.SessionOptions
  tested_in: tests/contrib/test_programs.py

tf.gradients:
  by_position: 4
  support: plain.graph.gradients.gradients
  tested_in: tests/graph/test_programs.py

tf.AggregationMethod:
  support: plain.graph.gradients.AggregationMethod
  tested_in: tests/contrib/test_programs.py

tf.hessians:
  unsupported: Hessians are not ported in a graph. Take tf.gradients of each element of the gradient.

tf.compat.v1.GraphDef:
  aliases: [tf.compat.v1.NodeDef, tf.compat.v1.MetaGraphDef, tf.compat.v1.import_graph_def, tf.compat.v1.train.import_meta_graph, tf.compat.v1.train.export_meta_graph, tf.compat.v1.train.write_graph]
  unsupported: A port has no GraphDef. Build the model from its Python code, and restore its checkpoint with tf.train.Saver.

tf.compat.v1.graph_util.*:
  unsupported: A port has no GraphDef to freeze. Export the model with the target's own tools.
