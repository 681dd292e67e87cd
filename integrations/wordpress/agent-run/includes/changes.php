<?php
/** The addresses that are still to be sent. Each note is an option of its own, so two saves cannot overwrite each other's. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const NOTE = 'agent_run_change_';

function add_note( string $url ): void {
	add_option( NOTE . wp_generate_uuid4(), array( $url, time() ), '', false );
}

/** Each note's address and time, by its name. */
function notes(): array {
	global $wpdb;
	// phpcs:ignore WordPress.DB.DirectDatabaseQuery -- No function lists options, and a cache would hide other requests' notes.
	$rows = $wpdb->get_results( $wpdb->prepare( "SELECT option_name, option_value FROM $wpdb->options WHERE option_name LIKE %s ORDER BY option_id", $wpdb->esc_like( NOTE ) . '%' ) );
	return array_map( 'maybe_unserialize', array_column( $rows, 'option_value', 'option_name' ) );
}

function forget( array $names ): void {
	array_map( 'delete_option', $names );
}

/** The names of each address's notes. After a day, the gateway has read it anyway. */
function changes(): array {
	$changes = array();
	foreach ( notes() as $name => list( $url, $at ) ) {
		if ( $at > time() - DAY_IN_SECONDS ) {
			$changes[ $url ][] = $name;
		} else {
			delete_option( $name );
		}
	}
	return $changes;
}
