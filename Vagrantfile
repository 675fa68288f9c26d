# The live suite and the benchmark on stock Debian and FreeBSD. See docs/vms.md.
#
#   vagrant up freebsd                                        # boot, run the suite
#   vagrant provision freebsd --provision-with upload,bench   # run the benchmark
#
# The host cross-builds the programs, so the guests need neither Go nor a
# shared folder.

require "fileutils"

MACHINES = {
  "linux" => {
    box: "debian/bookworm64",
    setup: "apt-get update -q && apt-get install -qy iproute2 net-tools",
  },
  "freebsd" => {
    box: "generic/freebsd14",
    setup: "for m in if_bridge if_disc if_edsc if_epair if_gre if_lagg carp; do kldload -n $m; done",
  },
}.freeze

ARCH = ENV.fetch("IFKIT_ARCH", "amd64")
MEMORY_MIB = Integer(ENV.fetch("IFKIT_MEMORY", "4096"))
GUEST_DIR = "/tmp/ifkit".freeze
GUEST_ENV = { "CI" => "true", "IFKIT_THROWAWAY_VM" => "1" }.freeze

Vagrant.configure("2") do |config|
  config.vm.synced_folder ".", "/vagrant", disabled: true
  config.ssh.shell = "sh"

  %w[libvirt virtualbox].each do |name|
    config.vm.provider name do |provider|
      provider.memory = MEMORY_MIB
      provider.cpus = 2
    end
  end

  MACHINES.each do |system, settings|
    programs = File.join(__dir__, ".vagrant", "programs", system)
    FileUtils.mkdir_p(programs) # The upload's source must exist before the build.

    config.vm.define system do |machine|
      machine.vm.box = settings[:box]

      machine.trigger.before :up, :provision, :reload do |trigger|
        trigger.name = "Cross-build for #{system}/#{ARCH}"
        trigger.ruby do
          target = { "CGO_ENABLED" => "0", "GOOS" => system, "GOARCH" => ARCH }
          [
            %W[test -c -o #{programs}/live.test ./ci/live],
            %W[build -o #{programs}/ ./cmd/ifkit ./ci/bench ./ci/bench/floor],
          ].each { |args| Kernel.system(target, "go", *args, chdir: __dir__, exception: true) }
        end
      end

      machine.vm.provision "setup", type: "shell", inline: settings[:setup]
      machine.vm.provision "upload", type: "file", source: "#{programs}/.", destination: GUEST_DIR
      machine.vm.provision "live", type: "shell", env: GUEST_ENV,
        inline: "cd #{GUEST_DIR} && chmod a+rx . * && ./live.test #{ENV['IFKIT_ARGS']}"
      machine.vm.provision "bench", type: "shell", env: GUEST_ENV, run: "never",
        inline: "cd #{GUEST_DIR} && chmod a+rx . * && ./bench #{ENV['IFKIT_ARGS']}"
    end
  end
end
