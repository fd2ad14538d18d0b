# This stands in for the shell's own file, which needs a class that HBase 2.6 no longer has.
# As it is loaded with the other commands, it is also where Perk's additions come in.
require 'perk'

module Shell
  module Commands
    class Trace < Command
      def help
        'Tracing is not available in this shell.'
      end

      def command(*)
        raise help
      end
    end
  end
end
