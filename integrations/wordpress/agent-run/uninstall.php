<?php
defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

delete_option( 'agent_run' );

require __DIR__ . '/includes/changes.php';
AgentRun\forget( array_keys( AgentRun\notes() ) );
