<?php
defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

delete_option( 'agent_run' );
delete_option( 'agent_run_changes' );
