"""The one way records get into a catalog.

`files` and `tables` turn a file into rows, `mapping` decides what each header means, `cleaning` checks a
row against its `Target`, and `staging` writes the rows. `pipeline.import_file` and `batches.upsert` join them.
"""
