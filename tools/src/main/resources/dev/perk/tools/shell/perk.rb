# Teaches the HBase shell to read Perk's tables. Other tables look as they always do.
module Perk
  Cells = Java::DevPerkToolsShell::Cells
  NAMESPACE = java.lang.System.getProperty('perk.namespace')
  DEFAULT_LENGTH = 2000

  module ReadableCells
    def to_string(column, cell, maxlength = -1, *)
      ours = @table.getName.getNamespaceAsString == NAMESPACE && column =~ /\A[sdn]:/
      return super if !ours || @name.end_with?(':percolator_catalog')

      value = if org.apache.hadoop.hbase.CellUtil.isDelete(cell)
                'delete marker'
              else
                Cells.describe(column, cell.getTimestamp, org.apache.hadoop.hbase.CellUtil.cloneValue(cell))
              end
      line = "start=#{Cells.time(cell.getTimestamp)}, #{value}"
      limit = maxlength == -1 ? DEFAULT_LENGTH : maxlength
      line.length > limit ? "#{line[0, limit]}... (#{line.length} characters; see MAXLENGTH)" : line
    end
  end

  module Helpers
    # The row of a URL.
    def key(url)
      Cells.key(url)
    end

    # The timestamp of a time such as '10m' or '2030-01-31T09:30Z'.
    def at(time)
      Cells.at(time)
    end
  end
end

Hbase::Table.prepend(Perk::ReadableCells)
HBaseReceiver.include(Perk::Helpers)
