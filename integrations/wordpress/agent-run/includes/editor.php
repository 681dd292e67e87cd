<?php
/** The block, and the scripts that it and the settings page share. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

function register_script( string $name, array $needs ): void {
	wp_register_script( "agent-run-$name", plugins_url( "assets/$name.js", PLUGIN ), $needs, VERSION, true );
	wp_set_script_translations( "agent-run-$name", 'agent-run' );
}

function register_block(): void {
	register_script( 'connection', array( 'wp-i18n' ) );
	register_script( 'report', array( 'agent-run-connection', 'wp-components', 'wp-compose', 'wp-element' ) );
	register_script( 'settings', array( 'agent-run-report' ) );
	register_script( 'assistant', array( 'agent-run-report' ) );
	register_script( 'refresh', array( 'wp-api-fetch' ) );
	register_script( 'block', array( 'agent-run-report', 'wp-blocks', 'wp-block-editor', 'wp-html-entities' ) );
	wp_register_style( 'agent-run-admin', plugins_url( 'assets/admin.css', PLUGIN ), array( 'wp-components' ), VERSION );

	register_block_type(
		dirname( PLUGIN ),
		array(
			'render_callback' => fn( $options ) => '<div ' . get_block_wrapper_attributes() . '>' . render_widget( $options ) . '</div>',
		)
	);
}

/** Authors get this too, so the secret is not in it. */
function describe_site(): void {
	$site = array(
		'attributes'  => site_attributes(),
		'agent'       => settings()['agent'],
		'accent'      => settings()['accent'],
		'name'        => settings()['site'],
		'home'        => home_url(),
		'settingsUrl' => current_user_can( 'manage_options' ) ? admin_url( 'options-general.php?page=agent-run' ) : '',
	);
	wp_add_inline_script( 'agent-run-connection', 'window.agentRunPlugin = ' . wp_json_encode( array( 'site' => $site ), JSON_HEX_TAG ) . ';', 'before' );
}

add_action( 'init', __NAMESPACE__ . '\register_block' );
add_action( 'enqueue_block_editor_assets', __NAMESPACE__ . '\describe_site' );
